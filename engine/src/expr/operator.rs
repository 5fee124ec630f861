//! What each operator computes.

use serde::{Deserialize, Serialize};

use super::{FOREVER, Fault, Scalar};

/// How an operator reads its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Domain {
    /// Booleans and text are compared as integers too.
    Integer,
    Float,
    /// Nanoseconds, where `forever` stays `forever`.
    Duration,
    /// Handles too. A sum wraps, so that a wrong offset reaches the runtime.
    Address,
    /// Exact over all of `i64` and `u64`, for operands of which one is a `u64`. See [`super::wide`].
    Wide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitXor,
    BitOr,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Min,
    Max,
    AlignUp,
    /// Of a seed and a value.
    Noise,
}

impl Operator {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::And => "and",
            Self::Or => "or",
            Self::Min => "min",
            Self::Max => "max",
            Self::AlignUp => "align_up",
            Self::Noise => "noise",
        }
    }

    /// How tightly it binds, as in Rust. Those written as functions have none.
    pub fn precedence(self) -> Option<u8> {
        Some(match self {
            Self::Multiply | Self::Divide | Self::Remainder => 9,
            Self::Add | Self::Subtract => 8,
            Self::ShiftLeft | Self::ShiftRight => 7,
            Self::BitAnd => 6,
            Self::BitXor => 5,
            Self::BitOr => 4,
            Self::Equal
            | Self::NotEqual
            | Self::Less
            | Self::LessOrEqual
            | Self::Greater
            | Self::GreaterOrEqual => 3,
            Self::And => 2,
            Self::Or => 1,
            Self::Min | Self::Max | Self::AlignUp | Self::Noise => return None,
        })
    }

    pub fn is_comparison(self) -> bool {
        self.precedence() == Self::Equal.precedence()
    }

    #[inline(always)]
    pub fn apply(self, domain: Domain, left: u64, right: u64) -> Result<u64, Fault> {
        let (first, second) = (left as i64, right as i64);
        match (domain, self) {
            (Domain::Float, _) => Ok(self.on_floats(f64::from_bits(left), f64::from_bits(right))),
            (Domain::Address, Self::Add) => Ok(left.wrapping_add(right)),
            (Domain::Duration, Self::Add) if first == FOREVER || second == FOREVER => Ok(FOREVER as u64),
            (Domain::Duration, Self::Subtract) if second == FOREVER => Err(Fault::Overflow),
            (Domain::Duration, Self::Subtract) if first == FOREVER => Ok(left),
            (Domain::Duration, Self::Multiply | Self::Divide) if first == FOREVER && second > 0 => Ok(left),
            _ => self.on_integers(first, second).map(|result| result as u64),
        }
    }

    #[inline(always)]
    fn on_integers(self, left: i64, right: i64) -> Result<i64, Fault> {
        let checked = |result: Option<i64>| result.ok_or(Fault::Overflow);
        match self {
            Self::Add => checked(left.checked_add(right)),
            Self::Subtract => checked(left.checked_sub(right)),
            Self::Multiply => checked(left.checked_mul(right)),
            Self::Divide | Self::Remainder if right == 0 => Err(Fault::DivisionByZero),
            Self::Divide => checked(left.checked_div(right)),
            Self::Remainder => checked(left.checked_rem(right)),
            Self::ShiftLeft | Self::ShiftRight if !(0..64).contains(&right) => Err(Fault::Shift(right)),
            Self::ShiftLeft => checked(Some(left << right).filter(|shifted| shifted >> right == left)),
            Self::ShiftRight => Ok(left >> right),
            Self::BitAnd | Self::And => Ok(left & right),
            Self::BitXor => Ok(left ^ right),
            Self::BitOr | Self::Or => Ok(left | right),
            Self::Min => Ok(left.min(right)),
            Self::Max => Ok(left.max(right)),
            Self::AlignUp if right <= 0 => Err(Fault::Alignment(right)),
            Self::AlignUp => checked(left.checked_add((right - left.rem_euclid(right)) % right)),
            Self::Noise => Ok(noise(left as u64, right as u64)),
            _ => Ok(self.compare(left, right).into()),
        }
    }

    #[inline(always)]
    fn on_floats(self, left: f64, right: f64) -> u64 {
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left % right,
            // `f64::min` would drop a NaN, and hide it from an assertion.
            Self::Min | Self::Max if left.is_nan() || right.is_nan() => f64::NAN,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            _ => return self.compare(left, right).into(),
        };
        result.to_bits()
    }

    #[inline(always)]
    pub(super) fn compare<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
            _ => unreachable!("the checker let `{}` through for these operands", self.spelling()),
        }
    }
}

/// SplitMix64's output function, cut to 31 bits. Stored seeds depend on it, so it never changes.
#[inline(always)]
pub fn noise(seed: u64, value: u64) -> i64 {
    let mix = |mut bits: u64| {
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    (mix(mix(seed).wrapping_add(value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))) >> 33) as i64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unary {
    Negate,
    NegateFloat,
    Absolute,
    AbsoluteFloat,
    Not,
    ToFloat,
    /// A float to the nearest integer.
    Round,
    /// A float to the integer that it equals, if there is one.
    Whole,
    /// Marks its operand as a `u64`, for an operator in [`Domain::Wide`].
    Unsigned,
    /// Passes on a `u64`, or a result in [`Domain::Wide`], if it fits in an `i64`.
    Signed,
    /// Gives the bits that C holds for the scalar: from an integer that must fit, or from a float.
    Encode(Scalar),
    /// Gives the field of a struct that starts at this byte of the word.
    Field(u8, Scalar),
    /// Passes on what is left of a buffer after an offset, unless it is negative.
    Remaining,
    /// Passes on how many values a call may use, unless there is room for only so many.
    Room(u32),
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, word: u64) -> Result<u64, Fault> {
        let (integer, float) = (word as i64, f64::from_bits(word));
        match self {
            Self::Negate => integer.checked_neg().map(|result| result as u64).ok_or(Fault::Overflow),
            Self::Absolute => integer.checked_abs().map(|result| result as u64).ok_or(Fault::Overflow),
            Self::NegateFloat => Ok((-float).to_bits()),
            Self::AbsoluteFloat => Ok(float.abs().to_bits()),
            Self::Not => Ok(word ^ 1),
            Self::ToFloat => Ok((integer as f64).to_bits()),
            Self::Whole if float.fract() != 0.0 => Err(Fault::NotWhole(word)),
            Self::Round | Self::Whole if (i64::MIN as f64..i64::MAX as f64).contains(&float) => {
                Ok(float.round() as i64 as u64)
            }
            Self::Round | Self::Whole => Err(Fault::Overflow),
            Self::Unsigned | Self::Signed => Ok(word),
            Self::Encode(scalar) => scalar.encode(word),
            Self::Field(byte, scalar) => Ok(scalar.decode(word >> (8 * byte))),
            Self::Remaining if integer < 0 => Err(Fault::OffsetPastEnd(integer.unsigned_abs())),
            Self::Room(length) if integer > length.into() => Err(Fault::NoRoom { count: integer, length }),
            Self::Remaining | Self::Room(_) => Ok(word),
        }
    }
}
