//! Generates the code for `handle`, `struct` and `union` entries.

use crate::syntax::{Entry, Phrase, Result};
use crate::types::Types;

/// The version of CUDA whose layouts `cpu` has.
const CPU_VERSION: u32 = 1300;

pub fn handles(entries: &[Entry]) -> Result<String> {
    let mut handles = String::new();
    for Entry { head, rest, .. } in entries.iter().filter(|entry| entry.kind == "handle") {
        let [noun] = &rest[..] else { return head.fault("expected what messages call it, in quotes") };
        handles += &format!("    {} {:?} {},\n", head.word, noun.word, head.type_names()?);
    }
    Ok(format!("handles! {{\n{handles}}}\n"))
}

pub fn generate(entries: &[Entry], types: &Types) -> Result<String> {
    let (mut definitions, mut kinds) = (String::new(), String::new());
    for Entry { kind, head, rest, lines, .. } in
        entries.iter().filter(|it| it.kind == "struct" || it.kind == "union")
    {
        let is_alphabetical = match &rest[..] {
            [] => false,
            [word] if word.word == "alphabetical_in_hip" => true,
            [other, ..] => return other.fault("expected `alphabetical_in_hip`, or the end of the line"),
        };
        let siblings: Vec<_> = lines.iter().map(|line| &line[0]).collect();
        let (mut rust_fields, mut fields, mut readers) = (String::new(), String::new(), String::new());
        for line in lines {
            let (name, field_type) = (line[0].name()?, types.read(&line[0], &siblings)?);
            let [is_untyped, is_unsteady] =
                ["untyped", "unsteady"].map(|word| line[0].terms.iter().any(|term| term.word == word));
            let Presence { versions, c_names, is_on_cpu } = presence(name, &line[1..])?;
            fields += &format!(
                "        Field {{ name: {name:?}, kind: {}, c_names: {c_names:?}, versions: [{}], is_untyped: {is_untyped}, is_unsteady: {is_unsteady} }},\n",
                field_type.described,
                versions.join(", ")
            );
            if is_on_cpu {
                rust_fields += &format!("pub r#{name}: {}, ", field_type.rust);
                // A union is read whole from a call's arguments, and any bits are a value of each member.
                readers += &format!(
                    "pub fn r#{name}(self) -> {} {{ unsafe {{ self.r#{name} }} }} ",
                    field_type.rust
                );
            }
        }
        let (name, is_union, c_names) = (&head.word, kind == "union", head.type_names()?);
        definitions += &format!(
            "#[repr(C)]\n#[derive(Clone, Copy)]\n#[allow(non_snake_case, dead_code)]\npub {kind} {name} {{ {rust_fields}}}\n"
        );
        if is_union {
            definitions += &format!(
                "#[allow(non_snake_case, dead_code, clippy::undocumented_unsafe_blocks)]\nimpl {name} {{ {readers}}}\n"
            );
        }
        kinds += &format!(
            "    {name} = Struct {{ c_names: {c_names}, is_union: {is_union}, is_alphabetical_in_hip: {is_alphabetical}, fields: kept([\n{fields}    ]) }},\n"
        );
    }
    Ok(format!("{definitions}structs! {{\n{kinds}}}\n"))
}

/// Who has a field, and under which name.
struct Presence<'a> {
    /// An expression for HIP's that have it, and one for CUDA's.
    versions: [String; 2],
    /// In HIP, in CUDA's runtime and in its driver.
    c_names: [&'a str; 3],
    is_on_cpu: bool,
}

fn presence<'a>(name: &'a str, phrases: &'a [Phrase]) -> Result<Presence<'a>> {
    let is_everywhere = phrases.iter().all(|phrase| phrase.first().word != "only");
    let usual = if is_everywhere { "Some(Versions::ALL)" } else { "None" };
    let mut presence = Presence {
        versions: [usual, usual].map(str::to_owned),
        c_names: [name; 3],
        is_on_cpu: is_everywhere,
    };
    for phrase in phrases {
        match (phrase.first().word.as_str(), phrase.terms.get(1).map(|term| term.word.as_str())) {
            ("only", Some(vendor @ ("hip" | "cuda"))) => {
                phrase.allow_after(2, &["since", "before"])?;
                presence.versions[usize::from(vendor == "cuda")] =
                    format!("Some({})", phrase.versions_code()?);
                presence.is_on_cpu |= vendor == "cuda" && phrase.versions()?.contains(&CPU_VERSION);
            }
            ("cuda", Some(own)) => presence.c_names[1..].fill(own),
            ("driver", Some(own)) => presence.c_names[2] = own,
            _ => {
                return phrase
                    .first()
                    .fault("expected `only hip`, `only cuda`, `cuda NAME` or `driver NAME`");
            }
        }
    }
    Ok(presence)
}
