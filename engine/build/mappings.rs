//! Generates the code for an `instead` line: what to call on a runtime that lacks a function.

use crate::functions::Function;
use crate::syntax::{Phrase, Result, Term};
use crate::types::{camel_case, position};

/// That of a variant, which stands for the function itself.
pub fn original(function: &Function) -> String {
    let arguments: String =
        (0..function.types.len()).map(|position| format!("Mapped::Same({position}), ")).collect();
    format!(
        "Some(Mapping {{ function: Function::{}, arguments: &[{arguments}], conditions: &[] }})",
        function.name()
    )
}

pub fn instead(function: &Function, all: &[Function]) -> Result<String> {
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
        arguments += &format!("Mapped::{}, ", argument(term, &function.parameters())?);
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

fn argument(term: &Term, parameters: &[&Phrase]) -> Result<String> {
    Ok(match (term.integer(), term.word.as_str(), &term.arguments[..]) {
        (Some(number), ..) => format!("Fixed({number})"),
        (None, "unread", []) => "Unread".to_owned(),
        (None, _, []) => format!("Same({})", position(term, parameters)?),
        (None, "field", [output, field]) => {
            format!("Field({}, {:?})", position(output.first(), parameters)?, field.first().word)
        }
        (None, "fields", outputs) => {
            let field = |output: &Phrase| {
                Ok(format!("({:?}, {}), ", output.name()?, position(output.first(), parameters)?))
            };
            format!("Fields(&[{}])", outputs.iter().map(field).collect::<Result<String>>()?)
        }
        (None, conversion, [converted, ..]) => {
            format!("{}({})", camel_case(conversion), position(converted.first(), parameters)?)
        }
    })
}
