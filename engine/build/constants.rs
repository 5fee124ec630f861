//! Generates a module for each `enum` and `flags` entry.

use crate::syntax::{Entry, Phrase, Result};
use crate::types::{Types, number};

pub fn generate(entries: &[Entry], types: &Types) -> Result<String> {
    let (mut code, mut all) = (String::new(), String::new());
    for entry in entries.iter().filter(|entry| entry.kind == "enum" || entry.kind == "flags") {
        code += &module(entry, types)?;
        all += &format!("&{}::TYPE, ", entry.head.word);
    }
    Ok(format!("{code}pub static ENUMERATIONS: &[&Enumeration] = &[{all}];\n"))
}

fn module(entry: &Entry, types: &Types) -> Result<String> {
    let c_type = match &entry.head.arguments[..] {
        [integer] if let Some((number, _)) = number(&integer.first().word) => {
            format!("EnumType::Number({number})")
        }
        _ => format!("EnumType::Named({})", entry.head.type_names()?),
    };
    let (mut constants, mut portable, mut members) = (String::new(), String::new(), String::new());
    for line in &entry.lines {
        let is_unsteady = line.last().is_some_and(|last| last.first().word == "unsteady");
        let line = &line[..line.len() - usize::from(is_unsteady)];
        let (names, holds) = match line.split_last() {
            Some((last, names)) if let Some(held) = last.after("holds") => {
                (names, format!("Some(kept({}))", types.value(held, &[])?.described))
            }
            _ => (line, "None".to_owned()),
        };
        let (hip, cuda, driver) = match names {
            [hip, cuda] => (hip, cuda, None),
            [hip, cuda, driver] => (hip, cuda, enumerator(driver)?),
            _ => {
                return line[0]
                    .first()
                    .fault("expected HIP's name and number, CUDA's, and perhaps its driver's");
            }
        };
        let [hip_code, cuda_code] = [enumerator(hip)?, enumerator(cuda)?];
        if let Some(name) = &hip.label {
            let (Some(hip_code), Some(cuda_code)) = (&hip_code, &cuda_code) else {
                return hip.first().fault("a portable name needs both vendors");
            };
            constants += &format!(
                "    pub const {name}: Constant = Constant {{ identifier: {name:?}, hip: {hip_code}, cuda: {cuda_code} }};\n"
            );
            portable += &format!("{name}, ");
        }
        let names = [hip_code, cuda_code, driver]
            .map(|code| code.map_or("None".to_owned(), |it| format!("Some({it})")));
        members += &format!(
            "        Member {{ names: [{}], holds: {holds}, is_unsteady: {is_unsteady} }},\n",
            names.join(", ")
        );
    }
    let (name, is_flags) = (&entry.head.word, entry.kind == "flags");
    Ok(format!(
        "#[allow(dead_code)]
pub mod {name} {{
    use super::*;
{constants}    /// Those that have portable names.
    pub const ALL: &[Constant] = &[{portable}];
    pub static TYPE: Enumeration = Enumeration {{ name: {name:?}, c_type: {c_type}, is_flags: {is_flags}, members: LazyLock::new(|| kept([
{members}    ])) }};
}}
"
    ))
}

fn enumerator(phrase: &Phrase) -> Result<Option<String>> {
    let name = phrase.first();
    if name.word == "none" {
        return Ok(None);
    }
    let Some(value) = phrase.terms.get(1).and_then(|value| value.integer()) else {
        return name.fault("expected a number after the name");
    };
    phrase.allow_after(2, &["since", "before"])?;
    Ok(Some(format!(
        "Enumerator {{ name: {:?}, value: {value}, versions: {} }}",
        name.word,
        phrase.versions_code()?
    )))
}
