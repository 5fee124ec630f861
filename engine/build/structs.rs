//! Generates the code for `handle`, `struct` and `union` entries.

use crate::syntax::{Entry, Phrase, Result};
use crate::types::Types;

/// The version of CUDA whose layouts `cpu` has.
const CPU_VERSION: u32 = 1300;

pub fn handles(entries: &[Entry]) -> Result<String> {
    let mut handles = String::new();
    for Entry { head, rest, .. } in entries.iter().filter(|entry| entry.kind == "handle") {
        let [hip, cuda] = head.takes(["HIP's type", "CUDA's type"])?;
        let [noun] = &rest[..] else { return head.fault("expected what messages call it, in quotes") };
        handles += &format!("    {} {:?} {:?} {:?},\n", head.word, noun.word, hip.word, cuda.word);
    }
    Ok(format!("handles! {{\n{handles}}}\n"))
}

pub fn generate(entries: &[Entry], types: &Types) -> Result<String> {
    let (mut definitions, mut kinds) = (String::new(), String::new());
    for Entry { kind, head, lines, .. } in
        entries.iter().filter(|it| it.kind == "struct" || it.kind == "union")
    {
        let c_names = match &head.arguments[..] {
            [] => "None".to_owned(),
            _ => format!("Some({:?})", head.takes(["HIP's type", "CUDA's type"])?.map(|name| &name.word)),
        };
        let (mut rust_fields, mut fields) = (String::new(), String::new());
        for line in lines {
            let (name, field_type) = (line[0].name()?, types.read(&line[0], &[])?);
            let (only, is_on_cpu) = restriction(line.get(1))?;
            fields += &format!(
                "        Field {{ name: {name:?}, kind: {}, only: {only} }},\n",
                field_type.described
            );
            if is_on_cpu {
                rust_fields += &format!("pub r#{name}: {}, ", field_type.rust);
            }
        }
        let (name, is_union) = (&head.word, kind == "union");
        definitions += &format!(
            "#[repr(C)]\n#[derive(Clone, Copy)]\n#[allow(non_snake_case)]\npub {kind} {name} {{ {rust_fields}}}\n"
        );
        kinds += &format!(
            "    {name} = Struct {{ c_names: {c_names}, is_union: {is_union}, fields: &[\n{fields}    ] }},\n"
        );
    }
    Ok(format!("{definitions}structs! {{\n{kinds}}}\n"))
}

/// An expression for a field's `only`, and whether `cpu` has the field.
fn restriction(phrase: Option<&Phrase>) -> Result<(String, bool)> {
    let Some(phrase) = phrase else { return Ok(("None".to_owned(), true)) };
    let vendor = match phrase.after("only").map(|vendor| vendor.word.as_str()) {
        Some("hip") => "Hip",
        Some("cuda") => "Cuda",
        _ => return phrase.first().fault("expected `only hip` or `only cuda`"),
    };
    phrase.allow_after(2, &["since", "before"])?;
    let versions = phrase.versions()?;
    let code = format!(
        "Some((Vendor::{vendor}, Versions {{ since: {}, before: {} }}))",
        versions.start, versions.end
    );
    Ok((code, vendor == "Cuda" && versions.contains(&CPU_VERSION)))
}
