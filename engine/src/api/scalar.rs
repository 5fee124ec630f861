//! The C number types of buffer elements, kernel arguments and runtime parameters.

use serde::{Deserialize, Serialize};

use super::short_float::ShortFloat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scalar {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Self; 12] = [
        Self::U8,
        Self::I8,
        Self::U16,
        Self::I16,
        Self::U32,
        Self::I32,
        Self::U64,
        Self::I64,
        Self::F16,
        Self::Bf16,
        Self::F32,
        Self::F64,
    ];
    pub const NAMES: [&str; 12] =
        ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scalar| scalar.name() == name)
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::Bf16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub fn is_short_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16)
    }

    /// The value that C holds in a word's low bytes.
    #[inline(always)]
    pub fn decode(self, bits: u64) -> u64 {
        match self {
            Self::U8 => (bits as u8).into(),
            Self::I8 => bits as i8 as u64,
            Self::U16 => (bits as u16).into(),
            Self::I16 => bits as i16 as u64,
            Self::U32 => (bits as u32).into(),
            Self::I32 => bits as i32 as u64,
            Self::U64 | Self::I64 | Self::F64 => bits,
            Self::F16 => ShortFloat::HALF.widen(bits as u16).to_bits(),
            Self::Bf16 => ShortFloat::BRAIN.widen(bits as u16).to_bits(),
            Self::F32 => f64::from(f32::from_bits(bits as u32)).to_bits(),
        }
    }
}

/// A number type as a header spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub c_name: &'static str,
    pub scalar: Scalar,
}
