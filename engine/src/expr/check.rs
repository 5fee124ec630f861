//! A syntax tree to a typed expression.

use super::{Domain, Expr, Form, Operator, Syntax, Type, Unary, status, wide};
use crate::span::{Checked, Diagnostic, Excerpt};

/// The functions that any expression may call, each with its parameters.
pub const FUNCTIONS: [(&str, &[&str]); 8] = [
    ("if", &["condition", "then", "otherwise"]),
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("abs", &["x"]),
    ("align_up", &["x", "alignment"]),
    ("len", &["name"]),
    ("hex", &["x"]),
    ("noise", &["x"]),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub value_type: Type,
    pub expr: Expr,
}

/// What an expression's names mean.
pub trait Names {
    fn value(&mut self, name: Excerpt) -> Checked<Typed>;

    /// Whether the scenario or the language has given it a meaning. The vendors' names do not count.
    fn is_defined(&self, name: &str) -> bool;

    /// Nothing if it is not a value's name.
    fn type_of(&self, name: &str) -> Option<Type>;

    fn length(&mut self, name: &Syntax) -> Checked<Expr>;

    /// The two sides of `==` or `!=` as addresses, if either is a handle or a buffer.
    fn handles(&mut self, sides: &[Syntax; 2]) -> Checked<Option<[Expr; 2]>>;

    /// A call to something that is not one of [`FUNCTIONS`].
    fn call(&mut self, whole: Excerpt, name: Excerpt, arguments: &[Syntax]) -> Checked<Typed>;

    /// Every text that a name can hold, if there are only a few.
    fn choices(&self, name: &str) -> Option<&'static [&'static str]>;

    /// Is told that a name is compared with a text that is written out.
    fn compared_with_text(&mut self, name: Excerpt, text: Excerpt);

    fn warn(&mut self, warning: Diagnostic);

    fn intern(&mut self, text: &str) -> u32;

    fn interned(&self, text: u32) -> &str;

    fn seed(&self) -> u64;
}

impl Typed {
    pub fn new(value_type: Type, expr: Expr) -> Self {
        Self { value_type, expr }
    }

    /// The value as another type, where that loses nothing. An integer keeps its bits.
    fn converted(self, wanted: Type) -> Option<Expr> {
        let whole = |word: u64| Unary::Whole.apply(word).ok();
        match (self.value_type, wanted) {
            (found, _) if found == wanted => Some(self.expr),
            (Type::Integer | Type::Unsigned, Type::Integer | Type::Unsigned) => Some(self.expr),
            (Type::Status(_), Type::Integer) => Some(self.expr),
            (Type::Integer | Type::Unsigned, Type::Float) => Some(self.widened().unary(Unary::ToFloat)),
            (Type::Float, Type::Integer) => self.expr.as_constant().and_then(whole).map(Expr::Constant),
            _ => None,
        }
    }

    pub fn into_type(self, wanted: Type, written: Excerpt) -> Checked<Expr> {
        let found = self.value_type;
        self.converted(wanted).ok_or_else(|| {
            let fault =
                written.fault(format!("expected {}, found {}", wanted.described(), found.described()));
            match (found, wanted) {
                (Type::Integer | Type::Unsigned | Type::Float, Type::Duration) => {
                    fault.help("a duration needs a unit: `50ms`, `n * 1s`")
                }
                (Type::Integer | Type::Unsigned, Type::Boolean) => {
                    fault.help(format!("compare it: `{} != 0`", written.text))
                }
                (Type::Status(_), Type::Boolean) => {
                    fault.help(format!("compare it: `{} == success`", written.text))
                }
                (Type::Duration, Type::Integer | Type::Float) => {
                    fault.help("divide it by a unit: `took / 1ms`")
                }
                _ => fault,
            }
            .into()
        })
    }
}

pub fn check(syntax: &Syntax, names: &mut dyn Names) -> Checked<Typed> {
    match &syntax.form {
        Form::Literal(value_type, word) => Ok(Typed::new(*value_type, Expr::Constant(*word))),
        Form::Text(text) => Ok(Typed::new(Type::Text, Expr::Constant(names.intern(text).into()))),
        Form::Name(name) => names.value(*name),
        Form::Call(name, arguments) => call(syntax.written, *name, arguments, names),
        Form::Negate(operand) => signed(operand, Unary::Negate, Unary::NegateFloat, names),
        Form::Not(operand) => {
            Ok(Typed::new(Type::Boolean, check_as(operand, Type::Boolean, names)?.unary(Unary::Not)))
        }
        Form::Binary(operator, operands) => {
            if matches!(operator, Operator::Equal | Operator::NotEqual) {
                if let Some(backend) = status::backend_of(operands.each_ref(), names) {
                    return status::compare(*operator, operands, backend, names);
                }
                if let Some([left, right]) = names.handles(operands)? {
                    return Ok(Typed::new(Type::Boolean, left.binary(*operator, Domain::Address, right)));
                }
            }
            check_choice(&operands[0], &operands[1], names)?;
            check_choice(&operands[1], &operands[0], names)?;
            combine(*operator, &operands[0], &operands[1], syntax.written, names)
        }
    }
}

fn combine(
    operator: Operator,
    left: &Syntax,
    right: &Syntax,
    whole: Excerpt,
    names: &mut dyn Names,
) -> Checked<Typed> {
    let [first, second] = check_pair(left, right, names)?;
    let orders = matches!(
        operator,
        Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual
    );
    for (syntax, value, other) in [(left, &first, &second), (right, &second, &first)] {
        if let (Form::Name(name), Type::Integer, Some(word)) =
            (&syntax.form, value.value_type, value.expr.as_constant())
            && (orders && other.value_type == Type::Unsigned && (word as i64) < 0)
        {
            let warning = name.fault(format!("`{}` is {}, which is below every u64", name.text, word as i64));
            names.warn(warning.help(format!("if it stands for a large u64, write {word:#x} here")));
        }
    }
    binary(operator, first, second, whole)
}

/// Beside a `u64`, a literal such as `0xffffffffffffffff` is one too.
fn check_pair(left: &Syntax, right: &Syntax, names: &mut dyn Names) -> Checked<[Typed; 2]> {
    if let Some(backend) = status::backend_of([left, right], names) {
        return Ok([status::one(left, backend, names)?, status::one(right, backend, names)?]);
    }
    let mut pair = [check(left, names)?, check(right, names)?];
    if pair.iter().any(Typed::is_wide) {
        for (syntax, value) in [left, right].into_iter().zip(&mut pair) {
            if matches!(syntax.form, Form::Literal(Type::Integer, word) if (word as i64) < 0) {
                value.value_type = Type::Unsigned;
            }
        }
    }
    Ok(pair)
}

/// `backend == "hpi"` would be false everywhere, and so skip a case without a word.
fn check_choice(subject: &Syntax, other: &Syntax, names: &mut dyn Names) -> Checked<()> {
    let Form::Name(name) = subject.form else { return Ok(()) };
    if let Form::Text(text) = other.form {
        names.compared_with_text(name, Excerpt::derived(text, other.written.span));
    }
    let Some(choices) = names.choices(name.text) else { return Ok(()) };
    match other.form {
        Form::Text(text) if !choices.contains(&text) => {
            other.written.fault(format!("`{}` is never \"{text}\"", name.text)).suggest(text, choices).into()
        }
        Form::Name(word) if choices.contains(&word.text) && names.value(word).is_err() => word
            .fault(format!("unknown name `{}`", word.text))
            .help(format!("text goes in quotes: \"{}\"", word.text))
            .into(),
        _ => Ok(()),
    }
}

pub(super) fn check_as(syntax: &Syntax, wanted: Type, names: &mut dyn Names) -> Checked<Expr> {
    check(syntax, names)?.into_type(wanted, syntax.written)
}

fn signed(operand: &Syntax, on_integer: Unary, on_float: Unary, names: &mut dyn Names) -> Checked<Typed> {
    let value = check(operand, names)?;
    let Typed { value_type, expr } = match (value.value_type, on_integer) {
        (Type::Unsigned, Unary::Absolute) => return Ok(value),
        _ => value.signed(),
    };
    match value_type {
        Type::Integer | Type::Duration => Ok(Typed::new(value_type, expr.unary(on_integer))),
        Type::Float => Ok(Typed::new(value_type, expr.unary(on_float))),
        _ => operand.written.fault(format!("expected a number, found {}", value_type.described())).into(),
    }
}

fn binary(operator: Operator, left: Typed, right: Typed, written: Excerpt) -> Checked<Typed> {
    use Operator::*;
    use Type::{Boolean, Duration, Float, Integer, Text};

    let are_integers = left.value_type.is_integer() && right.value_type.is_integer();
    if are_integers && (left.is_wide() || right.is_wide()) && !matches!(operator, And | Or) {
        return Ok(wide::binary(operator, left, right));
    }
    // Below, a float takes the exact value back out.
    let (left, right) = (left.signed(), right.signed());
    let types = (left.value_type, right.value_type);
    let on_floats = |left: Typed, right: Typed| {
        let float = |operand: Typed| match operand.value_type {
            Float => operand.expr,
            _ => operand.widened().unary(Unary::ToFloat),
        };
        float(left).binary(operator, Domain::Float, float(right))
    };
    let yielding = |value_type| if operator.is_comparison() { Boolean } else { value_type };
    let orders = operator.is_comparison() || matches!(operator, Min | Max);
    let is_arithmetic = matches!(operator, Add | Subtract | Multiply | Divide | Remainder);

    let (value_type, expr) = match (types, operator) {
        ((Boolean, Boolean), And | Or | Equal | NotEqual) | ((Text, Text), Equal | NotEqual) => {
            (Boolean, left.expr.binary(operator, Domain::Integer, right.expr))
        }
        ((Integer, Integer), _) if !matches!(operator, And | Or) => {
            (yielding(Integer), left.expr.binary(operator, Domain::Integer, right.expr))
        }
        ((Integer | Float, Integer | Float), _) if orders || is_arithmetic => {
            (yielding(Float), on_floats(left, right))
        }
        ((Duration, Duration), Divide) => (Float, on_floats(left, right)),
        ((Duration, Duration), _) if orders || matches!(operator, Add | Subtract | Remainder) => {
            (yielding(Duration), left.expr.binary(operator, Domain::Duration, right.expr))
        }
        ((Duration, Integer), Multiply | Divide) => {
            (Duration, left.expr.binary(operator, Domain::Duration, right.expr))
        }
        ((Integer, Duration), Multiply) => {
            (Duration, right.expr.binary(operator, Domain::Duration, left.expr))
        }
        ((Duration, Float), Multiply | Divide) | ((Float, Duration), Multiply) => {
            (Duration, on_floats(left, right).unary(Unary::Round))
        }
        ((Type::Status(_), _) | (_, Type::Status(_)), _) => {
            let fault = written.fault(format!("`{}` cannot take a status", operator.spelling()));
            return fault.help("a saved status is compared by its name, with `==` or `!=`").into();
        }
        ((first, second), _) => {
            let spelling = operator.spelling();
            let fault = written.fault(format!(
                "`{spelling}` cannot take {} and {}",
                first.described(),
                second.described()
            ));
            return match types {
                (Duration, Integer | Float) | (Integer | Float, Duration) => fault
                    .help("give the number a unit (`5s`), or divide the duration by one (`took / 1s`)")
                    .into(),
                _ => fault.into(),
            };
        }
    };
    Ok(Typed::new(value_type, expr))
}

fn call(whole: Excerpt, name: Excerpt, arguments: &[Syntax], names: &mut dyn Names) -> Checked<Typed> {
    let integer = |expr| Ok(Typed::new(Type::Integer, expr));
    match (name.text, arguments) {
        ("if", [condition, then, otherwise]) => {
            let condition = check_as(condition, Type::Boolean, names)?;
            let branches = check_pair(then, otherwise, names)?;
            if branches.iter().any(Typed::is_wide)
                && branches.iter().all(|branch| branch.value_type.is_integer() && branch.is_never_negative())
            {
                let [first, second] = branches.map(|branch| branch.expr);
                return Ok(Typed::new(Type::Unsigned, condition.choose(first, second)));
            }
            let [first, second] = branches.map(Typed::signed);
            let value_type = if second.value_type == Type::Float { Type::Float } else { first.value_type };
            let first = first.into_type(value_type, then.written)?;
            Ok(Typed::new(
                value_type,
                condition.choose(first, second.into_type(value_type, otherwise.written)?),
            ))
        }
        ("min", [left, right]) => combine(Operator::Min, left, right, whole, names),
        ("max", [left, right]) => combine(Operator::Max, left, right, whole, names),
        ("align_up", [left, right]) => combine(Operator::AlignUp, left, right, whole, names),
        ("abs", [operand]) => signed(operand, Unary::Absolute, Unary::AbsoluteFloat, names),
        ("len", [operand]) => integer(names.length(operand)?),
        ("hex", [operand]) => Ok(Typed::new(Type::Hex, check_as(operand, Type::Integer, names)?)),
        ("noise", [operand]) => {
            let operand = check_as(operand, Type::Integer, names)?;
            integer(Expr::Constant(names.seed()).binary(Operator::Noise, Domain::Integer, operand))
        }
        _ => match FUNCTIONS.iter().find(|(function, _)| *function == name.text) {
            Some((function, parameters)) => whole
                .fault(format!("`{function}` takes {} arguments, not {}", parameters.len(), arguments.len()))
                .help(format!("write `{function}({})`", parameters.join(", ")))
                .into(),
            None => names.call(whole, name, arguments),
        },
    }
}
