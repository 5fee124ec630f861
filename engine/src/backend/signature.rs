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
        _ => Some(ParameterType::Scalar(Scalar::Bf16)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::host_toolchain::HostToolchain;
    use crate::backend::{Toolchain, Unit};
    use crate::program::builtin;

    fn compiled_parameters(text: &str, entries: &[String]) -> Vec<Vec<ParameterType>> {
        let compiled = HostToolchain { warp_size: 32 }
            .compile(&Unit { text, path: "kernels.hip".as_ref(), entries })
            .unwrap();
        compiled.entries.into_iter().map(|entry| entry.parameters.unwrap()).collect()
    }

    #[test]
    fn built_in_kernels_have_their_stated_signatures() {
        let text: String = builtin::ALL.iter().map(|kernel| kernel.source).collect();
        let entries: Vec<_> = builtin::ALL.iter().map(|kernel| kernel.name.to_owned()).collect();
        let stated: Vec<_> = builtin::ALL.iter().map(|kernel| kernel.parameters).collect();
        assert_eq!(compiled_parameters(&text, &entries), stated);
    }

    #[test]
    fn every_kind_of_parameter_is_told_apart() {
        let text = "enum class Mode : short {};
            template <class T> __global__ void kinds(Mode, bool, const T, size_t, float3, void*, const T* __restrict__) {}";
        let expected = [
            ParameterType::Scalar(Scalar::I16),
            ParameterType::Boolean,
            ParameterType::Scalar(Scalar::F64),
            ParameterType::Scalar(Scalar::U64),
            ParameterType::Other { bytes: 12 },
            ParameterType::Pointer { to_const: false },
            ParameterType::Pointer { to_const: true },
        ];
        assert_eq!(compiled_parameters(text, &["kinds<double>".to_owned()]), [expected]);
    }
}
