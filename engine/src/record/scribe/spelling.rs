//! How a scenario writes numbers, constants and the bytes of a kernel's arguments.

use crate::api::constants::Enumeration;
use crate::api::{Api, Number, Release, Scalar};
use crate::record::call::word_in;
use crate::tree::Value;
use crate::tree::build::fields;

/// So many zeros in a struct are written as padding.
const LEAST_PADDING: usize = 16;

/// What is far from zero is likelier to be bits than a count.
pub fn integer(value: i64) -> String {
    if value.unsigned_abs() < 1 << 40 { value.to_string() } else { format!("{value:#x}") }
}

pub fn size(bytes: u64) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|&(shift, _)| bytes.trailing_zeros() >= shift);
    match unit {
        Some((shift, unit)) if (1..1 << 40).contains(&bytes) => format!("{}{unit}", bytes >> shift),
        _ => integer(bytes as i64),
    }
}

pub fn number(number: Number, word: u64) -> String {
    if number.c_name == "size_t" { size(word) } else { element(number.scalar, word) }
}

pub fn element(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
        _ => integer(scalar.decode(bits) as i64),
    }
}

/// Either spelling has the same bits, so a wrong guess only reads badly.
pub fn looks_like_a_float(bits: u64) -> bool {
    (1e-4..1e12).contains(&f32::from_bits(bits as u32).abs())
}

pub fn place(buffer: &str, offset: u64) -> String {
    if offset == 0 { buffer.to_owned() } else { format!("{buffer} + {}", size(offset)) }
}

/// Flags are joined by `|`, and bits that have no name stay a number.
pub fn constant(enumeration: &Enumeration, word: u64, api: Api, release: Release) -> String {
    let value = enumeration.scalar().decode(word) as i64;
    let members =
        || enumeration.members.iter().filter_map(|it| it.in_api(api, release).or_else(|| it.on(release)));
    if let Some(exact) = members().find(|member| member.value == value) {
        return exact.name.to_owned();
    }
    let (mut rest, mut names) = (value, Vec::new());
    for flag in members().filter(|flag| enumeration.is_flags && flag.value.count_ones() == 1) {
        if rest & flag.value != 0 {
            rest &= !flag.value;
            names.push(flag.name.to_owned());
        }
    }
    names.extend((rest != 0 || names.is_empty()).then(|| integer(rest)));
    names.join(" | ")
}

pub fn dimensions(bytes: &[u8]) -> Value {
    let mut sizes = Vec::from_iter(bytes.chunks(4).map(word_in));
    while sizes.len() > 1 && sizes.last() == Some(&1) {
        sizes.pop();
    }
    match sizes[..] {
        [only] => only.to_string().into(),
        _ => Value::List(sizes.iter().map(|size| size.to_string().into()).collect()),
    }
}

/// `buffer` names the place that a word points at, if it points at one. Only its bytes are known of an argument.
pub fn kernel_argument(bytes: &[u8], mut buffer: impl FnMut(u64) -> Option<String>) -> Value {
    let word = word_in(bytes);
    match bytes.len() {
        1 => fields([("u8", word.to_string())]),
        2 => fields([("u16", word.to_string())]),
        4 if looks_like_a_float(word) => fields([("f32", element(Scalar::F32, word))]),
        4 => fields([("i32", element(Scalar::I32, word))]),
        8 => buffer(word).map_or_else(|| fields([("i64", integer(word as i64))]), Value::from),
        _ => raw(bytes, buffer),
    }
}

pub fn raw(bytes: &[u8], mut buffer: impl FnMut(u64) -> Option<String>) -> Value {
    let (mut parts, mut plain) = (Vec::new(), 0);
    for (offset, &word) in (0..).step_by(8).zip(bytes.as_chunks().0) {
        if let Some(place) = buffer(u64::from_le_bytes(word)) {
            add_plain_bytes(&bytes[plain..offset], &mut parts);
            parts.push(place.into());
            plain = offset + 8;
        }
    }
    add_plain_bytes(&bytes[plain..], &mut parts);
    fields([("raw", Value::List(parts))])
}

fn add_plain_bytes(bytes: &[u8], parts: &mut Vec<Value>) {
    let mut groups = Vec::new();
    let end_hex = |groups: &mut Vec<String>, parts: &mut Vec<Value>| {
        parts.extend((!groups.is_empty()).then(|| fields([("hex", std::mem::take(groups).join(" "))])));
    };
    let mut rest = bytes;
    while !rest.is_empty() {
        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
        let taken = if zeros == rest.len() || zeros >= LEAST_PADDING {
            let zeros = if zeros == rest.len() { zeros } else { zeros / 4 * 4 };
            end_hex(&mut groups, parts);
            parts.push(fields([("padding", zeros.to_string())]));
            zeros
        } else {
            let group = &rest[..rest.len().min(4)];
            groups.push(crate::expr::format_hex(group));
            group.len()
        };
        rest = &rest[taken..];
    }
    end_hex(&mut groups, parts);
}
