//! Saved statuses in expressions. A status's name, such as `not_ready`, has a meaning only beside one.

use super::check::check_as;
use super::{Domain, Expr, Form, Names, Operator, Syntax, Type, Typed, check};
use crate::api::{Backend, Status, status};
use crate::span::{Checked, Excerpt};

/// The back end whose status one of these is, if one is.
pub fn backend_of(sides: [&Syntax; 2], names: &dyn Names) -> Option<Backend> {
    sides.into_iter().find_map(|side| match &side.form {
        Form::Name(name) => match names.type_of(name.text) {
            Some(Type::Status(backend)) => Some(backend),
            _ => None,
        },
        _ => branches(side).and_then(|[_, then, otherwise]| backend_of([then, otherwise], names)),
    })
}

fn branches<'s, 'a>(syntax: &'s Syntax<'a>) -> Option<&'s [Syntax<'a>; 3]> {
    match &syntax.form {
        Form::Call(name, arguments) if name.text == "if" => arguments[..].try_into().ok(),
        _ => None,
    }
}

/// `==` or `!=`.
pub fn compare(
    operator: Operator,
    [left, right]: &[Syntax; 2],
    backend: Backend,
    names: &mut dyn Names,
) -> Checked<Typed> {
    let equal = match (operand(left, backend, names)?, operand(right, backend, names)?) {
        (Operand::One(left), Operand::One(right)) => left.binary(operator, Domain::Integer, right),
        (Operand::One(status), Operand::Error) | (Operand::Error, Operand::One(status)) => {
            let opposite = if operator == Operator::Equal { Operator::NotEqual } else { Operator::Equal };
            status.binary(opposite, Domain::Integer, constant(Status::SUCCESS))
        }
        (Operand::Error, Operand::Error) => unreachable!("one side is a saved status"),
    };
    Ok(Typed::new(Type::Boolean, equal))
}

/// What stands beside a status, and must be one status too.
pub fn one(syntax: &Syntax, backend: Backend, names: &mut dyn Names) -> Checked<Typed> {
    match operand(syntax, backend, names)? {
        Operand::One(status) => Ok(Typed::new(Type::Status(backend), status)),
        Operand::Error => {
            let fault = syntax.written.fault("`error` stands for many statuses, and this must be one");
            fault.help("compare with it directly: `status == error`").into()
        }
    }
}

enum Operand {
    One(Expr),
    /// Any but success.
    Error,
}

fn operand(syntax: &Syntax, backend: Backend, names: &mut dyn Names) -> Checked<Operand> {
    if let Some([condition, then, otherwise]) = branches(syntax) {
        let condition = check_as(condition, Type::Boolean, names)?;
        let (then, otherwise) = (one(then, backend, names)?, one(otherwise, backend, names)?);
        return Ok(Operand::One(condition.choose(then.expr, otherwise.expr)));
    }
    if let Form::Name(word) = syntax.form
        && !names.is_defined(word.text)
    {
        return named(word, backend);
    }
    match check(syntax, names)? {
        // A matrix or a routine's param holds a status's name as text.
        Typed { value_type: Type::Text, expr: Expr::Constant(text) } => {
            named(Excerpt::derived(names.interned(text as u32), syntax.written.span), backend)
        }
        Typed { value_type: Type::Status(_) | Type::Integer | Type::Unsigned, expr } => {
            Ok(Operand::One(expr))
        }
        other => {
            syntax.written.fault(format!("expected a status, found {}", other.value_type.described())).into()
        }
    }
}

fn named(word: Excerpt, backend: Backend) -> Checked<Operand> {
    match word.text {
        "error" => Ok(Operand::Error),
        "any" => word.fault("every status is `any`, so this would test nothing").into(),
        name if let Some(status) = Status::from_name(name, backend) => Ok(Operand::One(constant(status))),
        name => {
            let known = status::all().flat_map(|named| named.spellings()).chain(["error".to_owned()]);
            word.fault(format!("unknown status `{name}`")).suggest(name, known).into()
        }
    }
}

fn constant(status: Status) -> Expr {
    Expr::integer(status.0.into())
}
