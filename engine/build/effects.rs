//! Generates the code for the `does` and `waits` clauses.
//!
//! It knows no kind of effect. The compiler holds what it writes to the `Effect` enum.

use crate::functions::Function;
use crate::syntax::{Result, Term};
use crate::types::{Operand, camel_case, position};

pub fn generate(functions: &[Function]) -> Result<String> {
    let (mut effects, mut waits) = (String::new(), String::new());
    for function in functions {
        let name = function.name();
        if let Some((effect, _)) = function.clause("does")? {
            effects += &format!("        Function::{name} => {},\n", variant(function, "Effect", effect)?);
        }
        if let Some((first, line)) = function.clause("waits")? {
            let blocking =
                |vendor| line.iter().find(|it| it.label.as_deref() == Some(vendor)).map(|it| it.first());
            let (Some(scope), Some(hip), Some(cuda)) =
                (line[0].after("for"), blocking("hip"), blocking("cuda"))
            else {
                return first.fault("expected a line like `waits for device, hip: must, cuda: never`");
            };
            let [scope, hip, cuda] = [scope, hip, cuda].map(|term| camel_case(&term.word));
            waits += &format!(
                "        Function::{name} => Some((Awaited::{scope}, Blocking {{ hip: Blocks::{hip}, cuda: Blocks::{cuda} }})),\n"
            );
        }
    }
    Ok(format!(
        "pub fn effect(call: Call) -> Effect {{
    match call.function.original() {{
{effects}        _ => Effect::None,
    }}
}}

/// The earlier work that a function may wait for, besides its effect.
pub fn wait(function: Function) -> Option<(Awaited, Blocking)> {{
    match function.original() {{
{waits}        _ => None,
    }}
}}
"
    ))
}

/// A variant with its fields, or one that wraps a variant of the enum of its own name.
fn variant(function: &Function, of: &str, term: &Term) -> Result<String> {
    let name = camel_case(&term.word);
    if let [inner] = &term.arguments[..]
        && inner.label.is_none()
    {
        return Ok(format!("{of}::{name}({})", variant(function, &format!("super::{name}"), inner.first())?));
    }
    let mut roles = String::new();
    for role in &term.arguments {
        roles += &format!("{}: {}, ", role.name()?, operand(function, role.first())?);
    }
    Ok(format!("{of}::{name} {{ {roles}}}"))
}

/// A number, the whole `call`, a parameter, or else a function of `effects::words`.
fn operand(function: &Function, term: &Term) -> Result<String> {
    if let Some(number) = term.integer() {
        return Ok(number.to_string());
    }
    if term.word == "call" {
        return Ok("call".to_owned());
    }
    if term.word == "default" {
        return Ok("call.default_stream()".to_owned());
    }
    let Ok(position) = position(term, &function.parameters()) else {
        let arguments = term.arguments.iter().map(|argument| operand(function, argument.first()));
        return Ok(format!("words::{}({})", term.word, arguments.collect::<Result<Vec<_>>>()?.join(", ")));
    };
    let parameter = &function.types[position];
    Ok(match parameter.operand {
        Operand::Number => format!("call.value::<{}>({position}) as _", parameter.rust),
        Operand::Word if parameter.rust == "Stream" => format!("call.stream({position}).into()"),
        Operand::Word => format!("call.value::<{}>({position}).into()", parameter.rust),
        Operand::Items => format!("call.items({position})"),
        Operand::Bytes => format!("call.bytes({position})"),
        Operand::Output => format!("call.output({position})"),
        Operand::NewBuffer => format!("call.new_buffer({position}).into()"),
        Operand::Struct => format!("call.struct_at({position}).into()"),
    })
}
