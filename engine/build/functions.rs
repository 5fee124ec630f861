//! Reads the `function` entries, and generates their descriptions.

use crate::mappings;
use crate::names::{self, PER_THREAD, Variant};
use crate::syntax::{Entry, Phrase, Result, Term};
use crate::types::{Type, Types, camel_case};

/// The lines that give a name. There may be several of each.
const NAMES: [&str; 6] = ["hip", "cuda", "driver", "c", "also", "per_thread"];
const CLAUSES: [&str; 8] = ["library", "needs", "returns", "reports", "queues", "instead", "does", "waits"];

pub struct Function<'a> {
    entry: &'a Entry,
    /// That of each parameter.
    pub types: Vec<Type>,
}

pub fn read<'a>(entries: &'a [Entry], types: &Types) -> Result<Vec<Function<'a>>> {
    let mut functions = Vec::new();
    for entry in entries.iter().filter(|entry| entry.kind == "function") {
        let mut seen = Vec::new();
        let keywords = entry.lines.iter().map(|line| line[0].first());
        for keyword in keywords.filter(|keyword| !NAMES.contains(&keyword.word.as_str())) {
            if !CLAUSES.contains(&keyword.word.as_str()) || seen.contains(&&keyword.word) {
                return keyword.fault(format!("expected one of {NAMES:?}, or of {CLAUSES:?} at most once"));
            }
            seen.push(&keyword.word);
        }
        let parameters = Vec::from_iter(&entry.head.arguments);
        let types =
            parameters.iter().map(|parameter| types.read(parameter, &parameters)).collect::<Result<_>>()?;
        functions.push(Function { entry, types });
    }
    Ok(functions)
}

impl<'a> Function<'a> {
    pub fn name(&self) -> &str {
        &self.entry.head.word
    }

    pub fn parameters(&self) -> Vec<&'a Phrase> {
        Vec::from_iter(&self.entry.head.arguments)
    }

    pub fn lines(&self) -> &'a [Vec<Phrase>] {
        &self.entry.lines
    }

    /// The term after the keyword, and the whole line.
    pub fn clause(&self, keyword: &str) -> Result<Option<(&Term, &[Phrase])>> {
        let Some(line) = self.entry.lines.iter().find(|line| line[0].first().word == keyword) else {
            return Ok(None);
        };
        match line[0].terms.get(1) {
            Some(subject) => Ok(Some((subject, line))),
            None => line[0].first().fault(format!("expected something after `{keyword}`")),
        }
    }
}

pub fn generate(functions: &[Function], types: &Types) -> Result<String> {
    let mut code = String::new();
    for function in functions {
        let (name, (returns, result)) = (function.name(), returns(function, types)?);
        let rust_types: String = function.types.iter().map(|it| format!("{}, ", it.rust)).collect();
        let mut parameters = String::new();
        for (phrase, parameter_type) in function.parameters().iter().zip(&function.types) {
            parameters += &parameter(phrase, parameter_type)?;
        }
        let word_after = |keyword, otherwise: &str| {
            Ok::<_, String>(
                function.clause(keyword)?.map_or(otherwise.to_owned(), |(it, _)| camel_case(&it.word)),
            )
        };
        let needs = word_after("needs", "Context")?;
        let (reports, queues) = (word_after("reports", "Itself")?, word_after("queues", "AsItsEffectSays")?);
        for variant in names::variants(function)? {
            let instead = match variant.suffix {
                "" => mappings::instead(function, functions)?,
                PER_THREAD => "None".to_owned(),
                _ => mappings::original(function),
            };
            code += &format!(
                "    {name}{}(({rust_types})) -> {result} = Description {{
        hip: {},
        cuda: {},
        family: {:?},
        original: Function::{name},
        is_per_thread: {},
        library: Library::{},
        needs: Needs::{needs},
        parameters: kept([\n{parameters}        ]),
        returns: Returns::{returns},
        reports: Reports::{reports},
        queues: Queues::{queues},
        instead: {instead},
    }};\n",
                variant.suffix,
                variant.names(function, &["hip", "c"])?,
                variant.names(function, &["cuda", "driver", "c"])?,
                function.entry.family,
                variant.suffix == PER_THREAD,
                library(function, &variant)?,
            );
        }
    }
    Ok(format!("functions! {{\n{code}}}\n"))
}

fn parameter(phrase: &Phrase, parameter_type: &Type) -> Result<String> {
    let (name, says) = (phrase.name()?, |word| phrase.terms.iter().any(|term| term.word == word));
    let is_const = says("const") || says("in") && !says("not_const") && !says("later");
    Ok(format!(
        "            Parameter {{ name: {name:?}, kind: {}, is_const: {is_const}, is_unsteady: {} }},\n",
        parameter_type.described,
        says("unsteady")
    ))
}

fn library(function: &Function, variant: &Variant) -> Result<&'static str> {
    match function.clause("library")? {
        Some((library, _)) if library.word == "files" => Ok("File"),
        Some((library, _)) if library.word == "markers" => Ok("Marker"),
        Some((library, _)) => library.fault("expected `files` or `markers`"),
        None if variant.has("c") => Ok("C"),
        None if variant.has("driver") => Ok("Driver"),
        None => Ok("Runtime"),
    }
}

/// The variant of `api::Returns`, and the type in Rust.
fn returns(function: &Function, types: &Types) -> Result<(String, String)> {
    let word = function.clause("returns")?.map_or("status", |(returned, _)| &returned.word);
    Ok(match word {
        "void" => ("Void".to_owned(), "()".to_owned()),
        "int" => ("Number".to_owned(), "i32".to_owned()),
        "status" | "errno" | "count" | "file_error" | "depth" | "text" => {
            (camel_case(word), camel_case(word))
        }
        kind if types.is_struct(kind) => (format!("Struct(StructKind::{kind})"), kind.to_owned()),
        handle => (format!("Handle(HandleKind::{handle})"), handle.to_owned()),
    })
}
