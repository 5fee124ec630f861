//! How a C number stands in an expression.

use super::{Fault, Type};
pub use crate::api::Scalar;
use crate::api::ShortFloat;

impl Scalar {
    /// The type that its values have in an expression.
    pub fn value_type(self) -> Type {
        if matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64) {
            Type::Float
        } else {
            Type::Integer
        }
    }

    /// The type of a name that saves one.
    pub fn saved_type(self) -> Type {
        if self == Self::U64 { Type::Unsigned } else { self.value_type() }
    }

    /// A value as a word whose low bytes are what C holds. `u64` takes any bits, as hex literals wrap.
    #[inline(always)]
    pub fn encode(self, word: u64) -> Result<u64, Fault> {
        match self {
            Self::F16 => Ok(ShortFloat::HALF.narrow(f64::from_bits(word)).into()),
            Self::Bf16 => Ok(ShortFloat::BRAIN.narrow(f64::from_bits(word)).into()),
            Self::F32 => Ok((f64::from_bits(word) as f32).to_bits().into()),
            _ if self.decode(word) == word => Ok(word),
            _ => Err(Fault::DoesNotFit(word as i64, self)),
        }
    }

    /// One of its values, for a message. A 16-bit float's own shortest digits would show 1032 as 1030.
    pub fn show(self, word: u64) -> String {
        match self {
            Self::F16 | Self::Bf16 | Self::F32 => format!("{:?}", f64::from_bits(word) as f32),
            _ => self.saved_type().format(word, &[]),
        }
    }
}
