//! How a C number stands in an expression.

use super::{Fault, Type};
pub use crate::api::Scalar;

impl Scalar {
    /// The type that its values have in an expression.
    pub fn value_type(self) -> Type {
        if matches!(self, Self::F32 | Self::F64) { Type::Float } else { Type::Integer }
    }

    /// The type of a name that saves one.
    pub fn saved_type(self) -> Type {
        if self == Self::U64 { Type::Unsigned } else { self.value_type() }
    }

    /// A value as a word whose low bytes are what C holds. `u64` takes any bits, as hex literals wrap.
    #[inline(always)]
    pub fn encode(self, word: u64) -> Result<u64, Fault> {
        match self {
            Self::F32 => Ok((f64::from_bits(word) as f32).to_bits().into()),
            _ if self.decode(word) == word => Ok(word),
            _ => Err(Fault::DoesNotFit(word as i64, self)),
        }
    }
}
