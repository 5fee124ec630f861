//! Arithmetic in which a `u64` takes part.
//!
//! A word cannot say whether its top bit is a sign, so such an expression is worked out in 128 bits. Every
//! result must lie between the least `i64` and the greatest `u64`.

use super::{Domain, Environment, Expr, Fault, Operator, Type, Typed, Unary};

impl Expr {
    pub(super) fn needs_wide_arithmetic(&self) -> bool {
        match self {
            Self::Unary(Unary::ToFloat | Unary::Signed, operand) => operand.is_wide(),
            _ => matches!(self, Self::Binary(_, Domain::Wide, _)),
        }
    }

    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Unary(Unary::Unsigned, _) | Self::Binary(_, Domain::Wide, _))
    }

    #[inline(never)]
    pub(super) fn evaluate_wide(&self, environment: &impl Environment) -> Result<u64, Fault> {
        match self {
            Self::Unary(Unary::ToFloat, operand) => Ok((operand.exact(environment)? as f64).to_bits()),
            Self::Unary(_, operand) => match i64::try_from(operand.exact(environment)?) {
                Ok(signed) => Ok(signed as u64),
                Err(_) => Err(Fault::Overflow),
            },
            _ => Ok(self.exact(environment)? as u64),
        }
    }

    fn exact(&self, environment: &impl Environment) -> Result<i128, Fault> {
        match self {
            Self::Unary(Unary::Unsigned, operand) => Ok(operand.evaluate(environment)?.into()),
            Self::Binary(operator, Domain::Wide, operands) => {
                apply(*operator, operands[0].exact(environment)?, operands[1].exact(environment)?)
            }
            _ => Ok((self.evaluate(environment)? as i64).into()),
        }
    }
}

fn apply(operator: Operator, left: i128, right: i128) -> Result<i128, Fault> {
    use Operator::*;
    let result = match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => left.checked_mul(right).ok_or(Fault::Overflow)?,
        Divide | Remainder if right == 0 => return Err(Fault::DivisionByZero),
        Divide => left / right,
        Remainder => left % right,
        ShiftLeft | ShiftRight if !(0..64).contains(&right) => return Err(Fault::Shift(right as i64)),
        ShiftLeft => left << right,
        ShiftRight => left >> right,
        Min => left.min(right),
        Max => left.max(right),
        AlignUp if right <= 0 => return Err(Fault::Alignment(right as i64)),
        AlignUp => left + (right - left.rem_euclid(right)) % right,
        // By bits, since `0xffffffffffffffff` is also the integer -1.
        Equal | NotEqual => operator.compare(left as u64, right as u64).into(),
        _ => operator.compare(left, right).into(),
    };
    if (i64::MIN.into()..=u64::MAX.into()).contains(&result) { Ok(result) } else { Err(Fault::Overflow) }
}

impl Typed {
    /// Whether it is a `u64`, or was worked out from one.
    pub(super) fn is_wide(&self) -> bool {
        self.value_type == Type::Unsigned || matches!(self.expr, Expr::Unary(Unary::Signed, _))
    }

    pub fn is_never_negative(&self) -> bool {
        self.value_type == Type::Unsigned || self.expr.as_constant().is_some_and(|word| word as i64 >= 0)
    }

    /// An integer as an operand in [`Domain::Wide`].
    pub(super) fn widened(self) -> Expr {
        match self.expr {
            Expr::Unary(Unary::Signed, exact) => *exact,
            expr if self.value_type == Type::Unsigned && !expr.is_wide() => {
                Expr::Unary(Unary::Unsigned, Box::new(expr))
            }
            expr => expr,
        }
    }

    /// The same value as a plain integer, which is a fault if it does not fit. Other types stay as they are.
    pub fn signed(self) -> Self {
        match self.value_type {
            Type::Unsigned => Self::new(Type::Integer, Expr::Unary(Unary::Signed, Box::new(self.widened()))),
            _ => self,
        }
    }
}

/// Both operands are integers, and at least one is wide.
pub(super) fn binary(operator: Operator, left: Typed, right: Typed) -> Typed {
    use Operator::*;
    let is_unsigned = match operator {
        BitAnd | BitOr | BitXor => {
            let is_unsigned = [&left, &right].iter().any(|operand| operand.value_type == Type::Unsigned);
            let value_type = if is_unsigned { Type::Unsigned } else { Type::Integer };
            return Typed::new(value_type, left.expr.binary(operator, Domain::Integer, right.expr));
        }
        Subtract => false,
        ShiftLeft | ShiftRight | Remainder | AlignUp => left.is_never_negative(),
        Max => left.is_never_negative() || right.is_never_negative(),
        _ => left.is_never_negative() && right.is_never_negative(),
    };
    let exact = Expr::Binary(operator, Domain::Wide, Box::new([left.widened(), right.widened()]));
    match operator {
        _ if operator.is_comparison() => Typed::new(Type::Boolean, exact),
        _ if is_unsigned => Typed::new(Type::Unsigned, exact),
        _ => Typed::new(Type::Integer, Expr::Unary(Unary::Signed, Box::new(exact))),
    }
}
