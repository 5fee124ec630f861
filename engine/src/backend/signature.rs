//! Asks a C++ compiler for a kernel's parameter types.
//!
//! A template maps the kernel's type to a list of numbers, which appear in any mangled name that mentions it.

use crate::expr::Scalar;
use crate::program::ParameterType;

pub const TEMPLATE: &str = include_str!("signature.h");

/// The C++ type that lists an entry's parameters. Its `typeid` name suits [`decode`].
pub fn list_type(entry: &str) -> String {
    format!("scenario_runner::signature<decltype(&{entry})>::type")
}

/// A name expression for hipRTC or NVRTC, whose lowered name suits [`decode`].
pub(super) fn name_expression(entry: &str) -> String {
    format!("scenario_runner::carrier<{}>", list_type(entry))
}

/// Reads the parameters from a mangled name that mentions a [`list_type`].
pub fn decode(mangled: &str) -> Option<Vec<ParameterType>> {
    let (_, arguments) = mangled.split_once("scenario_runner_parametersI")?;
    // The Itanium ABI writes an `unsigned` template argument as `Lj`, its digits and `E`.
    arguments.split("Lj").skip(1).map(|literal| parameter(literal.split_once('E')?.0.parse().ok()?)).collect()
}

/// The kinds are those of `signature.h`.
fn parameter(code: u32) -> Option<ParameterType> {
    let bytes = code / 8;
    let scalar = |letter| Scalar::from_name(&format!("{letter}{}", bytes * 8)).map(ParameterType::Scalar);
    match code % 8 {
        0 => Some(ParameterType::Other { bytes }),
        1 => scalar('i'),
        2 => scalar('u'),
        3 => scalar('f'),
        4 => Some(ParameterType::Boolean),
        5 => Some(ParameterType::Pointer { to_const: false }),
        6 => Some(ParameterType::Pointer { to_const: true }),
        _ => None,
    }
}
