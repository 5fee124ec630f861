//! The kernels that ship inside the binary.
//!
//! Their signatures are stated here so that `check` needs no compiler. A test holds them to the compiler's.

use super::{ParameterType, WordType};
use crate::expr::Scalar;

pub struct Builtin {
    /// Also its entry and its symbol.
    pub name: &'static str,
    pub source: &'static str,
    pub parameters: &'static [WordType],
}

impl Builtin {
    pub fn signature(&self) -> Vec<ParameterType> {
        self.parameters.iter().copied().map(ParameterType::Word).collect()
    }

    /// The most bytes that it touches at each pointer. Elements have four, and a last `int` counts them.
    pub fn reach(&self, arguments: &[u64]) -> u64 {
        match (self.parameters.last(), arguments.last()) {
            (Some(&INT), Some(&count)) => 4 * (count as i32).max(0) as u64,
            _ => 4,
        }
    }
}

const POINTER: WordType = WordType::Pointer { to_const: false };
const CONST_POINTER: WordType = WordType::Pointer { to_const: true };
const INT: WordType = WordType::Scalar(Scalar::I32);
const UNSIGNED: WordType = WordType::Scalar(Scalar::U32);
const NANOSECONDS: WordType = WordType::Scalar(Scalar::I64);

macro_rules! builtin {
    ($name:ident($($parameter:expr),*)) => {
        Builtin {
            name: stringify!($name),
            source: include_str!(concat!("../../../kernels/", stringify!($name), ".hip")),
            parameters: &[$($parameter),*],
        }
    };
}

pub const ALL: &[Builtin] = &[
    builtin!(empty()),
    builtin!(sine()),
    builtin!(affine(POINTER, INT)),
    builtin!(add(POINTER, CONST_POINTER, CONST_POINTER, INT)),
    builtin!(set(POINTER, INT, INT)),
    builtin!(bump(POINTER)),
    builtin!(delay(NANOSECONDS)),
    builtin!(gate(CONST_POINTER, UNSIGNED, NANOSECONDS)),
];

pub const NAMES: [&str; ALL.len()] = {
    let mut names = [""; ALL.len()];
    let mut index = 0;
    while index < ALL.len() {
        names[index] = ALL[index].name;
        index += 1;
    }
    names
};

/// Headers that any kernel may include, by name.
pub static HEADERS: &[(&str, &str)] = &[("device_clock.h", include_str!("../../../kernels/device_clock.h"))];

pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| builtin.name == name)
}
