//! One `call` step: its arguments, its status and its results.

use super::host_memory::HostMemory;
use super::native_layout::{Content, Layout, PreparedNative};
use super::thread::{Outcome, Thread};
use super::{data, foreign};
use crate::api::types::{Count, FileError, SystemResult};
use crate::api::{Missing, Returned, Status};
use crate::board::{Failure, FailureKind};
use crate::expr::Scalar;
use crate::program::Returns;

/// What a thread's `call` steps point at. It grows to fit the largest.
#[derive(Default)]
pub struct NativeScratch {
    blocks: Vec<u128>,
    texts: Vec<String>,
    bytes: Vec<u8>,
}

/// Says whether the call succeeded.
#[inline(never)]
pub fn call(thread: &Thread, scratch: &mut NativeScratch, prepared: &PreparedNative) -> Outcome<bool> {
    let PreparedNative { call, function, layout } = prepared;
    let function = function.as_ref().map_err(|missing| match missing {
        Missing::Unsupported(reason) => thread.stop(FailureKind::Skip, reason.clone()),
        Missing::Library(reason) => thread.stop(FailureKind::Error, reason.clone()),
        Missing::Symbol(reason) => thread.fail(reason.clone()),
    })?;
    let memory = fill_scratch(thread, layout, scratch)?;
    foreign::call_dynamic(function, memory.address, memory.address + layout.result as u64);

    let Returned { status, value } = returned(&call.returns, load(&memory, layout.result, Scalar::U64));
    if !call.expect.allows(status) {
        let program = thread.program();
        let (name, returned) =
            (&program.symbols[call.symbol as usize].name, status.describe(program.backend));
        let message = format!("{name} returned {returned}, expected {}", call.expect);
        return Err(
            thread.report(Failure { status: Some(status), ..thread.failure(FailureKind::Fail, message) })
        );
    }
    if let Returns::Errno(Some(place)) | Returns::Count(Some(place)) = &call.returns {
        thread.store(place, value)?;
    }
    if status != Status::SUCCESS {
        return Ok(false);
    }
    for &(offset, scalar, place) in &layout.saves {
        thread.store(place, load(&memory, offset, scalar))?;
    }
    Ok(true)
}

fn fill_scratch(thread: &Thread, layout: &Layout, scratch: &mut NativeScratch) -> Outcome<HostMemory> {
    let NativeScratch { blocks, texts, bytes } = scratch;
    blocks.clear();
    blocks.resize(layout.bytes.div_ceil(size_of::<u128>()), 0);
    texts.resize(texts.len().max(layout.texts), String::new());
    let memory = HostMemory { address: blocks.as_mut_ptr() as u64, bytes: layout.bytes as u64 };
    for (offset, content) in &layout.contents {
        let (scalar, word) = match content {
            Content::Number(scalar, value) => (*scalar, thread.evaluate(value)?),
            Content::Address(target) => (Scalar::U64, memory.address + *target as u64),
            Content::Text(number, template) => {
                let text = &mut texts[*number];
                thread.render_for_c(template, text)?;
                text.push('\0');
                (Scalar::U64, text.as_mut_ptr() as u64)
            }
            Content::Bytes(region) => {
                let source = data::locate(thread, region)?;
                bytes.resize(source.bytes as usize, 0);
                source.read(0, bytes);
                memory.write(*offset as u64, bytes);
                continue;
            }
        };
        memory.write(*offset as u64, &word.to_le_bytes()[..scalar.bytes()]);
    }
    Ok(memory)
}

fn load(memory: &HostMemory, offset: usize, scalar: Scalar) -> u64 {
    let mut bytes = [0; size_of::<u64>()];
    memory.read(offset as u64, &mut bytes[..scalar.bytes()]);
    scalar.decode(u64::from_le_bytes(bytes))
}

/// It reads `errno`, so nothing that sets that may come between the call and this.
fn returned(returns: &Returns, word: u64) -> Returned {
    match returns {
        Returns::Status => Status(word as i32).into(),
        Returns::Errno(_) => SystemResult(word as i32).into(),
        Returns::Count(_) => Count(word as isize).into(),
        Returns::FileError => FileError { code: word as i32, runtime: Status((word >> 32) as i32) }.into(),
        Returns::Void | Returns::Value(_) => ().into(),
    }
}
