//! Asks a C++ compiler for a kernel's parameter types.
//!
//! A template maps the kernel's type to a list of numbers, which appear in any mangled name that mentions it.

use crate::expr::Scalar;
use crate::program::{Extent, ParameterType, WordType};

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
    let numbers = arguments.split("Lj").skip(1).map(|literal| literal.split_once('E')?.0.parse().ok());
    let (mut numbers, mut parameters) = (numbers.collect::<Option<Vec<_>>>()?.into_iter(), Vec::new());
    while numbers.len() > 0 {
        parameters.push(next_type(&mut numbers)?);
    }
    Some(parameters)
}

/// The codes and the kinds are those of `signature.h`, and what follows an array or a struct is as in `members.h`.
fn next_type(numbers: &mut impl Iterator<Item = usize>) -> Option<ParameterType> {
    let code = numbers.next()?;
    let extent = Extent { bytes: code >> 9, alignment: 1 << (code >> 4 & 31) };
    let word = |word| Some(ParameterType::Word(word));
    let number =
        |prefix| word(WordType::Scalar(Scalar::from_name(&format!("{prefix}{}", extent.bytes * 8))?));
    match code & 15 {
        0 => Some(ParameterType::Opaque(extent)),
        1 => number("i"),
        2 => number("u"),
        3 => number("f"),
        4 => word(WordType::Boolean),
        5 => word(WordType::Pointer { to_const: false }),
        6 => word(WordType::Pointer { to_const: true }),
        7 => number("bf"),
        8 => Some(ParameterType::Array {
            extent,
            length: numbers.next()?,
            element: next_type(numbers)?.into(),
        }),
        9 => {
            let members = (0..numbers.next()?).map(|_| Some((numbers.next()?, next_type(numbers)?)));
            Some(ParameterType::Struct { extent, members: members.collect::<Option<_>>()? })
        }
        _ => None,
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
            .compile(&Unit { text, path: "kernels.hip".as_ref(), settings: &Default::default(), entries })
            .unwrap();
        compiled.entries.into_iter().map(|entry| entry.parameters.unwrap()).collect()
    }

    #[test]
    fn built_in_kernels_have_their_stated_signatures() {
        let text: String = builtin::ALL.iter().map(|kernel| kernel.source).collect();
        let entries: Vec<_> = builtin::ALL.iter().map(|kernel| kernel.name.to_owned()).collect();
        let stated: Vec<_> = builtin::ALL.iter().map(|kernel| kernel.signature()).collect();
        assert_eq!(compiled_parameters(&text, &entries), stated);
    }

    #[test]
    fn every_kind_of_parameter_is_told_apart() {
        let text = "enum class Mode : short {};
            template <class T> __global__ void kinds(Mode, bool, const T, size_t, float3, void*, const T* __restrict__) {}";
        let expected = [
            ParameterType::Word(WordType::Scalar(Scalar::I16)),
            ParameterType::Word(WordType::Boolean),
            ParameterType::Word(WordType::Scalar(Scalar::F64)),
            ParameterType::Word(WordType::Scalar(Scalar::U64)),
            ParameterType::Opaque(Extent { bytes: 12, alignment: 4 }),
            ParameterType::Word(WordType::Pointer { to_const: false }),
            ParameterType::Word(WordType::Pointer { to_const: true }),
        ];
        assert_eq!(compiled_parameters(text, &["kinds<double>".to_owned()]), [expected]);
    }
}
