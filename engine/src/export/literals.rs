//! A scenario's text and numbers as C++ spells them.

use crate::api::{Backend, Status};
use crate::expr::{FOREVER, Scalar};
use crate::os::Termination;

pub fn c_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::U8 => "uint8_t",
        Scalar::I8 => "int8_t",
        Scalar::U16 => "uint16_t",
        Scalar::I16 => "int16_t",
        Scalar::U32 => "uint32_t",
        Scalar::I32 => "int32_t",
        Scalar::U64 => "uint64_t",
        Scalar::I64 => "int64_t",
        Scalar::F16 => "Float16",
        Scalar::Bf16 => "BrainFloat16",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

pub fn nanoseconds(count: i64) -> String {
    let units = [("sec", 1_000_000_000), ("ms", 1_000_000), ("us", 1_000)];
    match units.into_iter().find(|(_, size)| count % size == 0) {
        _ if count == FOREVER => "forever".to_owned(),
        Some((unit, size)) if count != 0 => format!("{} * {unit}", count / size),
        _ if count == i64::MIN => "INT64_MIN".to_owned(),
        _ => count.to_string(),
    }
}

/// A very long one is cut, so that it can be added to a reading of the clock.
pub fn duration(length: std::time::Duration) -> String {
    nanoseconds(length.as_nanos().min(1 << 62) as i64)
}

/// As `waitpid` gives it.
pub fn exit_status(termination: Termination) -> String {
    match termination {
        Termination::Code(code) => format!("W_EXITCODE({code}, 0)"),
        Termination::Signal(signal) => format!("W_EXITCODE(0, {signal})"),
    }
}

/// Octal escapes, unlike hex ones, cannot run on into the next character.
pub fn string_literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    let literal = format!("\"{}\"", escaped.collect::<String>());
    // A pointer to it would end at the NUL.
    if text.contains('\0') { format!("std::string_view({literal}, {})", text.len()) } else { literal }
}

pub fn raw_literal(text: &str) -> String {
    let delimiters = ["kernel".to_owned()].into_iter().chain((2..).map(|count| format!("kernel{count}")));
    let delimiter = delimiters
        .into_iter()
        .find(|it| !text.contains(&format!("){it}\"")))
        .expect("numbers do not run out");
    format!("R\"{delimiter}(\n{text}){delimiter}\"")
}

/// Text that cannot end a `//` comment, or carry it on to the next line.
pub fn in_comment(text: &str) -> String {
    crate::report::harmless(text).replace('\\', "/")
}

/// The file libraries' headers may be missing, so their statuses are numbers.
pub fn status_name(status: Status, backend: Backend) -> String {
    match status.vendors_name(backend) {
        _ if status.0 < 0 && status.named(backend).is_some() => format!("-{}", status.name(backend)),
        Some(name) if name.starts_with(&format!("{backend}Error")) || status == Status::SUCCESS => {
            name.to_owned()
        }
        _ => status.0.to_string(),
    }
}
