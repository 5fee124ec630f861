//! Evaluation of one value. It allocates nothing.

use super::{Element, Expr, Input, Operator, Place, Scalar, Slot};

/// Where an expression's values come from.
pub trait Environment {
    fn load(&self, slot: Slot) -> u64;

    fn input(&self, input: Input) -> Result<u64, Fault>;
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    Shift(i64),
    Alignment(i64),
    DoesNotFit(i64, Scalar),
    /// With the float's bits.
    NotWhole(u64),
    Index {
        index: i64,
        length: u32,
    },
    OffsetPastEnd(u64),
    NoRoom {
        count: i64,
        length: u32,
    },
    TooManyTexts,
    NoSamples,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Overflow => write!(formatter, "the result does not fit in a signed 64-bit integer"),
            Self::DivisionByZero => write!(formatter, "division by zero"),
            Self::Shift(bits) => write!(formatter, "a shift by {bits} is outside 0 to 63"),
            Self::Alignment(alignment) => write!(formatter, "an alignment of {alignment} is not positive"),
            Self::DoesNotFit(value, scalar) => write!(formatter, "{value} does not fit in {}", scalar.name()),
            Self::NotWhole(bits) => {
                write!(formatter, "no integer equals {:?}; is `type: f32` missing?", f64::from_bits(*bits))
            }
            Self::Index { index, length } => {
                write!(formatter, "index {index} is outside an array of {length}")
            }
            Self::OffsetPastEnd(bytes) => {
                write!(formatter, "the offset is {bytes} bytes past the buffer's end")
            }
            Self::NoRoom { count, length } => {
                write!(formatter, "the call may use {count} values, and there is room for only {length}")
            }
            Self::TooManyTexts => write!(
                formatter,
                "the runtime has given more than the limit of {} different texts",
                crate::limits::FOUND_TEXTS
            ),
            Self::NoSamples => write!(formatter, "the metric has no samples"),
        }
    }
}

impl Expr {
    /// Leaves are handled in the caller, and only operators cost a call.
    #[inline(always)]
    pub fn evaluate(&self, environment: &impl Environment) -> Result<u64, Fault> {
        match self {
            Self::Constant(word) => Ok(*word),
            Self::Slot(slot) => Ok(environment.load(*slot)),
            _ => self.evaluate_node(environment),
        }
    }

    fn evaluate_node(&self, environment: &impl Environment) -> Result<u64, Fault> {
        match self {
            Self::Constant(word) => Ok(*word),
            Self::Slot(slot) => Ok(environment.load(*slot)),
            Self::Element(element) => Ok(environment.load(element.slot(environment)?)),
            Self::Input(input) => environment.input(*input),
            _ if self.needs_wide_arithmetic() => self.evaluate_wide(environment),
            Self::Unary(operator, operand) => operator.apply(operand.evaluate(environment)?),
            Self::Binary(operator, domain, operands) => {
                match (operator, operands[0].evaluate(environment)?) {
                    (Operator::And, 0) => Ok(0),
                    (Operator::Or, 1) => Ok(1),
                    (_, left) => operator.apply(*domain, left, operands[1].evaluate(environment)?),
                }
            }
            Self::If(operands) => {
                let [condition, then, otherwise] = &**operands;
                if condition.evaluate(environment)? != 0 { then } else { otherwise }.evaluate(environment)
            }
        }
    }
}

impl Element {
    fn slot(&self, environment: &impl Environment) -> Result<Slot, Fault> {
        let index = self.index.evaluate(environment)?;
        if index < self.length.into() {
            Ok(self.first.after(index as u32))
        } else {
            Err(Fault::Index { index: index as i64, length: self.length })
        }
    }
}

impl Place {
    #[inline]
    pub fn slot(&self, environment: &impl Environment) -> Result<Slot, Fault> {
        match self {
            Self::Slot(slot) => Ok(*slot),
            Self::Element(element) => element.slot(environment),
        }
    }
}
