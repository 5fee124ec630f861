//! A kernel's arguments as C++ values, each with the size and the alignment that the kernel expects.

use crate::export::expressions::Expressions;
use crate::export::literals::c_type;
use crate::expr::{Expr, Type, format_hex};
use crate::program::{KernelArgument, Part, WordType};

/// With commas between them.
pub fn values(expressions: &mut Expressions, arguments: &[KernelArgument]) -> String {
    let values = arguments.iter().map(|argument| match argument {
        KernelArgument::Word(kind, value) => word(expressions, *kind, value),
        KernelArgument::Struct(it) => {
            let parts = it.parts.iter().map(|(offset, part)| match part {
                Part::Word(kind, value) => format!("{{{offset}, {}}}", word(expressions, *kind, value)),
                Part::Bytes(bytes) => format!("{{{offset}, from_hex(\"{}\")}}", format_hex(bytes)),
            });
            format!("{}({{{}}})", type_of(argument), Vec::from_iter(parts).join(", "))
        }
    });
    Vec::from_iter(values).join(", ")
}

pub fn type_of(argument: &KernelArgument) -> String {
    match argument {
        KernelArgument::Word(WordType::Scalar(scalar), _) => c_type(*scalar).to_owned(),
        KernelArgument::Word(WordType::Boolean, _) => "bool".to_owned(),
        KernelArgument::Word(WordType::Pointer { .. }, _) => "void*".to_owned(),
        KernelArgument::Struct(it) => format!("StructArgument<{}, {}>", it.extent.bytes, it.extent.alignment),
    }
}

fn word(expressions: &mut Expressions, kind: WordType, value: &Expr) -> String {
    match kind {
        WordType::Scalar(scalar) => expressions.encoded(value, scalar),
        WordType::Boolean => format!("bool({})", expressions.value(value, Type::Boolean)),
        WordType::Pointer { .. } => expressions.pointer(value),
    }
}
