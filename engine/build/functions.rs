//! Reads the `function` entries, and generates their descriptions.

use crate::syntax::{Entry, Phrase, Result, Term};
use crate::types::{Type, Types, camel_case, position};

const CLAUSES: [&str; 9] = ["hip", "cuda", "driver", "c", "library", "returns", "instead", "does", "waits"];

pub struct Function<'a> {
    entry: &'a Entry,
    /// That of each parameter.
    pub types: Vec<Type>,
}

pub fn read<'a>(entries: &'a [Entry], types: &Types) -> Result<Vec<Function<'a>>> {
    let mut functions = Vec::new();
    for entry in entries.iter().filter(|entry| entry.kind == "function") {
        let mut seen = Vec::new();
        for keyword in entry.lines.iter().map(|line| line[0].first()) {
            if !CLAUSES.contains(&keyword.word.as_str()) || seen.contains(&&keyword.word) {
                return keyword.fault(format!("expected one of {CLAUSES:?}, each at most once"));
            }
            seen.push(&keyword.word);
        }
        let parameters = &entry.head.arguments;
        let types =
            parameters.iter().map(|parameter| types.read(parameter, parameters)).collect::<Result<_>>()?;
        functions.push(Function { entry, types });
    }
    Ok(functions)
}

impl Function<'_> {
    pub fn name(&self) -> &str {
        &self.entry.head.word
    }

    pub fn parameters(&self) -> &[Phrase] {
        &self.entry.head.arguments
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

pub fn generate(functions: &[Function]) -> Result<String> {
    let mut code = String::new();
    for function in functions {
        let (returns, result) = returns(function)?;
        let rust_types: String = function.types.iter().map(|it| format!("{}, ", it.rust)).collect();
        let mut parameters = String::new();
        for (phrase, parameter_type) in function.parameters().iter().zip(&function.types) {
            parameters += &parameter(function, phrase, parameter_type)?;
        }
        code += &format!(
            "    {}(({rust_types})) -> {result} = Description {{
        hip: {},
        cuda: {},
        library: Library::{},
        parameters: &[\n{parameters}        ],
        returns: Returns::{returns},
        instead: {},
    }};\n",
            function.name(),
            name(function, &["hip", "c"])?,
            name(function, &["cuda", "driver", "c"])?,
            library(function)?,
            mapping(function, functions)?,
        );
    }
    Ok(format!("functions! {{\n{code}}}\n"))
}

fn parameter(function: &Function, phrase: &Phrase, parameter_type: &Type) -> Result<String> {
    let (name, says) = (phrase.name()?, |word| phrase.terms.iter().any(|term| term.word == word));
    let is_const = says("const") || says("in") && !says("not_const") && !says("later");
    let line = function.clause("cuda")?.or(function.clause("driver")?).map_or(&[][..], |(_, line)| line);
    let on_cuda = line.iter().find(|it| it.label.as_deref() == Some(name)).map(|it| &it.first().word);
    Ok(format!(
        "            Parameter {{ name: {name:?}, kind: {}, is_const: {is_const}, on_cuda: {on_cuda:?} }},\n",
        parameter_type.described
    ))
}

fn name(function: &Function, keywords: &[&str]) -> Result<String> {
    for keyword in keywords {
        let Some((name, [phrase, ..])) = function.clause(keyword)? else { continue };
        phrase.allow_after(2, &["as", "since", "before"])?;
        let std::ops::Range { start, end } = phrase.versions()?;
        return Ok(format!(
            "Some(Name {{ name: {:?}, symbol: {:?}, versions: Versions {{ since: {start}, before: {end} }} }})",
            name.word,
            phrase.after("as").unwrap_or(name).word
        ));
    }
    Ok("None".to_owned())
}

fn library(function: &Function) -> Result<&'static str> {
    match function.clause("library")? {
        Some((library, _)) if library.word == "files" => Ok("File"),
        Some((library, _)) if library.word == "markers" => Ok("Marker"),
        Some((library, _)) => library.fault("expected `files` or `markers`"),
        None if function.clause("c")?.is_some() => Ok("C"),
        None if function.clause("driver")?.is_some() => Ok("Driver"),
        None => Ok("Runtime"),
    }
}

/// The variant of `api::Returns`, and the type in Rust.
fn returns(function: &Function) -> Result<(String, String)> {
    let word = function.clause("returns")?.map_or("status", |(returned, _)| &returned.word);
    Ok(match word {
        "void" => ("Void".to_owned(), "()".to_owned()),
        "status" | "errno" | "count" | "file_error" | "depth" => (camel_case(word), camel_case(word)),
        handle => (format!("Handle(HandleKind::{handle})"), handle.to_owned()),
    })
}

fn mapping(function: &Function, all: &[Function]) -> Result<String> {
    let Some((other, line)) = function.clause("instead")? else { return Ok("None".to_owned()) };
    if !all.iter().any(|it| it.name() == other.word && it.types.len() == other.arguments.len()) {
        return other.fault(format!(
            "no function `{}` takes {} arguments",
            other.word,
            other.arguments.len()
        ));
    }
    let mut arguments = String::new();
    for term in other.arguments.iter().map(Phrase::first) {
        arguments += &match (term.integer(), &term.arguments[..]) {
            (Some(number), _) => format!("Mapped::Fixed({number}), "),
            (None, []) => format!("Mapped::Same({}), ", position(term, function.parameters())?),
            (None, [converted, ..]) => {
                let position = position(converted.first(), function.parameters())?;
                format!("Mapped::{}({position}), ", camel_case(&term.word))
            }
        };
    }
    let mut conditions = String::new();
    for condition in &line[1..] {
        let position = function.parameters().iter().position(|it| it.label == condition.label);
        let (Some(position), Some(value)) = (position, condition.first().integer()) else {
            return condition.first().fault("expected a parameter, `:`, and the number that it must be");
        };
        conditions += &format!("({position}, {value}), ");
    }
    Ok(format!(
        "Some(Mapping {{ function: Function::{}, arguments: &[{arguments}], conditions: &[{conditions}] }})",
        other.word
    ))
}
