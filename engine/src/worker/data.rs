//! Filling, checking, reading and hashing host-visible buffers.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::host_memory::HostMemory;
use super::thread::{Outcome, Thread};
use crate::api::ShortFloat;
use crate::expr::{CHUNK, Expr, Scalar, Type};
use crate::outcome::Gist;
use crate::program::{Check, Contents, Region};

const CHUNK_BYTES: usize = CHUNK * size_of::<u64>();

/// Consecutive elements, as a buffer would hold them.
struct Chunk<'a> {
    /// In bytes from the region's start.
    offset: u64,
    bytes: &'a [u8],
    has_nan: bool,
}

/// A 64-bit FNV-1a hash.
#[derive(Clone, Copy)]
pub struct Fnv(pub u64);

impl Fnv {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x100_0000_01b3;

    /// A slice pattern needs no iterator, which an unoptimized build would call for each byte.
    pub fn add(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0 = (self.0 ^ *byte as u64).wrapping_mul(Self::PRIME);
            bytes = rest;
        }
        self
    }
}

#[inline(never)]
pub fn fill(thread: &Thread, region: &Region, value: &Contents) -> Outcome {
    let memory = locate(thread, region)?;
    generate(thread, value, region.scalar, memory.bytes, |chunk| memory.write(chunk.offset, chunk.bytes))
}

#[inline(never)]
pub fn check(thread: &Thread, check: &Check) -> Outcome {
    let Check { region, equals, tolerance } = check;
    let (memory, scalar, width) = (locate(thread, region)?, region.scalar, region.scalar.bytes());
    let tolerance = f64::from_bits(tolerance.as_ref().map_or(Ok(0), |tolerance| thread.evaluate(tolerance))?);
    if !(0.0..f64::INFINITY).contains(&tolerance) {
        return Err(thread.fail(format!("a tolerance of {tolerance} is not a finite number from 0 up")));
    }
    let (mut wrong, mut first_wrong) = (0u64, None);
    let mut actual = [0; CHUNK_BYTES];
    generate(thread, equals, scalar, memory.bytes, |expected| {
        let actual = &mut actual[..expected.bytes.len()];
        memory.read(expected.offset, actual);
        if actual == expected.bytes && !expected.has_nan {
            return;
        }
        let pairs = actual.chunks(width).zip(expected.bytes.chunks(width));
        for (element, (actual, expected)) in (expected.offset / width as u64..).zip(pairs) {
            let (actual, expected) = (unpack(scalar, actual), unpack(scalar, expected));
            if !is_close(scalar, actual, expected, tolerance) {
                wrong += 1;
                first_wrong.get_or_insert((element, actual, expected));
            }
        }
    })?;
    let Some((element, actual, expected)) = first_wrong else { return Ok(()) };
    let margin = if tolerance > 0.0 { format!(" within a relative {tolerance:?}") } else { String::new() };
    let has_zero = actual == 0;
    let (actual, expected) = (scalar.show(actual), scalar.show(expected));
    let message = format!(
        "element {element} of `{}` is {actual}, expected {expected}{margin} ({wrong} of {} differ)",
        region.name,
        memory.bytes / width as u64,
    );
    Err(thread.fail_with((message, Gist { has_zero, ..Gist::of([actual, expected, margin]) })))
}

#[inline(never)]
pub fn read(thread: &Thread, region: &Region) -> Outcome<u64> {
    let bytes = &mut [0; size_of::<u64>()][..region.scalar.bytes()];
    locate(thread, region)?.read(0, bytes);
    Ok(unpack(region.scalar, bytes))
}

#[inline(never)]
pub fn hash(thread: &Thread, region: &Region) -> Outcome<u64> {
    let memory = locate(thread, region)?;
    let (mut hash, mut bytes) = (Fnv::EMPTY, [0; CHUNK_BYTES]);
    for offset in (0..memory.bytes).step_by(CHUNK_BYTES) {
        thread.unless_aborted()?;
        let bytes = &mut bytes[..CHUNK_BYTES.min((memory.bytes - offset) as usize)];
        memory.read(offset, bytes);
        hash = hash.add(bytes);
    }
    Ok(hash.0)
}

/// Finds a region's bytes, of which there is at least one element's worth.
pub fn locate(thread: &Thread, region: &Region) -> Outcome<HostMemory> {
    let Region { name, scalar, .. } = region;
    if thread.evaluate(&region.live)? == 0 {
        return Err(thread.fail(format!("`{name}` is not allocated, or has been freed")));
    }
    let (size, offset) = (thread.evaluate_signed(&region.size)?, thread.evaluate_signed(&region.offset)?);
    if !(0..=size).contains(&offset) {
        return Err(thread.fail(format!("`{name}` is outside its buffer: offset {offset} of {size} bytes")));
    }
    let room = (size - offset) / scalar.bytes() as i64;
    let count = region.count.as_ref().map_or(Ok(room), |count| thread.evaluate_signed(count))?;
    if !(1..=room).contains(&count) {
        let scalar = scalar.name();
        return Err(thread.fail(match region.count {
            Some(_) if count < 1 => format!("a count of {count} covers no element of `{name}`"),
            Some(_) => format!("`{name}` has room for {room} elements of {scalar}, not {count}"),
            None => format!("`{name}` has no room for an element of {scalar}"),
        }));
    }
    let address = thread.evaluate(&region.address)? + offset as u64;
    Ok(HostMemory { address, bytes: count as u64 * scalar.bytes() as u64 })
}

/// Gives `visit` the first `total` bytes of the elements.
fn generate(
    thread: &Thread,
    contents: &Contents,
    scalar: Scalar,
    total: u64,
    visit: impl FnMut(Chunk),
) -> Outcome {
    match contents {
        Contents::Each(value) => compute(thread, value, scalar, total, visit),
        Contents::File(path) => load(thread, path, scalar, total, visit),
    }
}

fn load(thread: &Thread, path: &Path, scalar: Scalar, total: u64, mut visit: impl FnMut(Chunk)) -> Outcome {
    let unreadable = |error| thread.fail(format!("cannot read {}: {error}", path.display()));
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?, [0; CHUNK_BYTES]);
    for offset in (0..total).step_by(CHUNK_BYTES) {
        thread.unless_aborted()?;
        let bytes = &mut bytes[..CHUNK_BYTES.min((total - offset) as usize)];
        file.read_exact(bytes).map_err(unreadable)?;
        // Any float may be one.
        visit(Chunk { offset, bytes, has_nan: scalar.value_type() == Type::Float });
    }
    Ok(())
}

fn compute(
    thread: &Thread,
    value: &Expr,
    scalar: Scalar,
    total: u64,
    mut visit: impl FnMut(Chunk),
) -> Outcome {
    let (width, varies, repeats) = (scalar.bytes(), value.depends_on_element(), value.repeats_each_chunk());
    let (mut words, mut bytes, mut has_nan) = ([0; CHUNK], [0; CHUNK_BYTES], false);
    for offset in (0..total).step_by(CHUNK * width) {
        thread.unless_aborted()?;
        let bytes = &mut bytes[..(CHUNK * width).min((total - offset) as usize)];
        if !repeats || offset == 0 {
            let words = &mut words[..bytes.len() / width];
            value.encode_chunk(thread, scalar, offset / width as u64, words).map_err(
                |(element, fault)| {
                    if varies {
                        thread.fail(format!("at element {element}, {fault}"))
                    } else {
                        thread.fault(fault)
                    }
                },
            )?;
            pack(words, bytes);
            has_nan = any_nan(scalar, words);
        }
        visit(Chunk { offset, bytes, has_nan });
    }
    Ok(())
}

/// Keeps the low bytes of each word.
fn pack(words: &[u64], bytes: &mut [u8]) {
    fn narrow<const WIDTH: usize>(words: &[u64], bytes: &mut [u8]) {
        for (element, word) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(words) {
            element.copy_from_slice(&word.to_le_bytes()[..WIDTH]);
        }
    }

    match bytes.len() / words.len() {
        1 => narrow::<1>(words, bytes),
        2 => narrow::<2>(words, bytes),
        4 => narrow::<4>(words, bytes),
        _ => narrow::<8>(words, bytes),
    }
}

/// One element's value.
fn unpack(scalar: Scalar, bytes: &[u8]) -> u64 {
    scalar.decode(bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
}

/// It does not stop at the first, which lets the compiler test several at once.
fn any_nan(scalar: Scalar, encoded: &[u64]) -> bool {
    fn any(encoded: &[u64], is_nan: impl Fn(u64) -> bool) -> bool {
        encoded.iter().fold(false, |found, &bits| found | is_nan(bits))
    }

    match scalar {
        Scalar::F16 => any(encoded, |bits| ShortFloat::HALF.is_nan(bits as u16)),
        Scalar::Bf16 => any(encoded, |bits| ShortFloat::BRAIN.is_nan(bits as u16)),
        Scalar::F32 => any(encoded, |bits| f32::from_bits(bits as u32).is_nan()),
        Scalar::F64 => any(encoded, |bits| f64::from_bits(bits).is_nan()),
        _ => false,
    }
}

fn is_close(scalar: Scalar, actual: u64, expected: u64, tolerance: f64) -> bool {
    if scalar.value_type() == Type::Float {
        let (actual, expected) = (f64::from_bits(actual), f64::from_bits(expected));
        let both_finite = actual.is_finite() && expected.is_finite();
        return actual == expected || both_finite && (actual - expected).abs() <= tolerance * expected.abs();
    }
    let (actual, expected) = (integer(scalar, actual), integer(scalar, expected));
    actual.abs_diff(expected) as f64 <= tolerance * expected.unsigned_abs() as f64
}

fn integer(scalar: Scalar, value: u64) -> i128 {
    if scalar == Scalar::U64 { value.into() } else { (value as i64).into() }
}
