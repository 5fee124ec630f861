//! Copies and memsets, and which of them make the host wait.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::allocations::{Extent, Memory};
use super::boundary::{Result, provide, require};
use super::command::Command;
use super::runtime::Runtime;
use super::streams::finish;
use crate::api::constants::{Constant, direction};
use crate::api::types::Stream;
use crate::api::{Backend, Status};

provide! {
    Memcpy => copy(to: *mut c_void, from: *const c_void, size: usize, direction: i32);
    MemcpyAsync => copy_async(to: *mut c_void, from: *const c_void, size: usize, direction: i32, stream: Stream);
    Memset => fill(to: *mut c_void, value: i32, size: usize);
    MemsetAsync => fill_async(to: *mut c_void, value: i32, size: usize, stream: Stream);
    MemsetD8 => fill_elements::<u8>(to: *mut c_void, value: u8, count: usize);
    MemsetD16 => fill_elements::<u16>(to: *mut c_void, value: u16, count: usize);
    MemsetD32 => fill_elements::<i32>(to: *mut c_void, value: i32, count: usize);
    MemsetD8Async => fill_elements_async::<u8>(to: *mut c_void, value: u8, count: usize, stream: Stream);
    MemsetD16Async => fill_elements_async::<u16>(to: *mut c_void, value: u16, count: usize, stream: Stream);
    MemsetD32Async => fill_elements_async::<i32>(to: *mut c_void, value: i32, count: usize, stream: Stream);
    Memcpy2D => copy_rows(
        to: *mut c_void, to_pitch: usize, from: *const c_void, from_pitch: usize, width: usize, height: usize,
        direction: i32);
    Memcpy2DAsync => copy_rows_async(
        to: *mut c_void, to_pitch: usize, from: *const c_void, from_pitch: usize, width: usize, height: usize,
        direction: i32, stream: Stream);
}

/// An upload that finds no room here makes the host wait, as it does in a driver.
const STAGING_BYTES: usize = 64 << 20;
static STAGED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A copy of pageable memory, which lets its owner reuse it while the upload is still queued.
pub struct Staged(Box<[u8]>);

impl Staged {
    /// # Safety
    /// The extent must be readable.
    unsafe fn take(from: &Extent) -> Option<Self> {
        let add = |staged: usize| staged.checked_add(from.size).filter(|&total| total <= STAGING_BYTES);
        STAGED_BYTES.fetch_update(Relaxed, Relaxed, add).ok()?;
        // SAFETY: the caller promises it.
        Some(Self(unsafe { std::slice::from_raw_parts(from.pointer(), from.size) }.into()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        STAGED_BYTES.fetch_sub(self.0.len(), Relaxed);
    }
}

/// # Safety
/// An end in pageable memory must have `size` bytes.
pub unsafe fn copy(
    runtime: &Runtime,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    direction: i32,
) -> Result {
    let Some((to, from)) = ends(runtime, (to, size), (from, size), direction)? else { return Ok(()) };
    let waits = (from.memory(), to.memory()) != (Memory::Device, Memory::Device);
    transfer(runtime, Stream::DEFAULT, Command::Copy { to, from }, waits)
}

/// # Safety
/// An end in pageable memory must have `size` bytes.
pub unsafe fn copy_async(
    runtime: &Runtime,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    direction: i32,
    stream: Stream,
) -> Result {
    let Some((to, from)) = ends(runtime, (to, size), (from, size), direction)? else { return Ok(()) };
    let waits = match (from.memory(), to.memory()) {
        // A graph reads its source at each launch.
        _ if runtime.captures.holds(&*runtime.queue(stream)?)? => false,
        (_, Memory::Pageable) | (Memory::Pinned | Memory::Pageable, Memory::Pinned) => true,
        // SAFETY: the caller promises the bytes.
        (Memory::Pageable, Memory::Device | Memory::Managed) => match unsafe { Staged::take(&from) } {
            Some(staged) => {
                return transfer(runtime, stream, Command::Upload { to, from: Arc::new(staged) }, false);
            }
            None => true,
        },
        _ => false,
    };
    transfer(runtime, stream, Command::Copy { to, from }, waits)
}

/// Checks a copy's destination and source. One of no bytes has neither.
fn ends(
    runtime: &Runtime,
    (to, to_size): (*mut c_void, usize),
    (from, from_size): (*const c_void, usize),
    stated: i32,
) -> Result<Option<(Extent, Extent)>> {
    let is_stated = |direction: &Constant| direction.value(Backend::Cpu) == stated as u32;
    require(direction::ALL.iter().any(is_stated), Status::INVALID_MEMCPY_DIRECTION)?;
    if to_size == 0 {
        return Ok(None);
    }
    let end = |pointer, size, one_way| {
        let extent = runtime.allocations.extent(pointer, size)?;
        let stated_on_device = is_stated(one_way) || is_stated(&direction::DEVICE_TO_DEVICE);
        require(!stated_on_device || extent.memory() != Memory::Pageable, Status::INVALID_VALUE)
            .map(|()| extent)
    };
    Ok(Some((
        end(to.cast_const(), to_size, &direction::HOST_TO_DEVICE)?,
        end(from, from_size, &direction::DEVICE_TO_HOST)?,
    )))
}

/// # Safety
/// An end in pageable memory must have all its rows.
#[expect(clippy::too_many_arguments, reason = "they are the C function's")]
unsafe fn copy_rows(
    runtime: &Runtime,
    to: *mut c_void,
    to_pitch: usize,
    from: *const c_void,
    from_pitch: usize,
    width: usize,
    height: usize,
    direction: i32,
) -> Result {
    let waits = |from, to| (from, to) != (Memory::Device, Memory::Device);
    transfer_rows(
        runtime,
        Stream::DEFAULT,
        (to, to_pitch),
        (from, from_pitch),
        (width, height),
        direction,
        waits,
    )
}

/// # Safety
/// An end in pageable memory must have all its rows.
#[expect(clippy::too_many_arguments, reason = "they are the C function's")]
unsafe fn copy_rows_async(
    runtime: &Runtime,
    to: *mut c_void,
    to_pitch: usize,
    from: *const c_void,
    from_pitch: usize,
    width: usize,
    height: usize,
    direction: i32,
    stream: Stream,
) -> Result {
    let waits = |from, to| from == Memory::Pageable || to == Memory::Pageable;
    transfer_rows(runtime, stream, (to, to_pitch), (from, from_pitch), (width, height), direction, waits)
}

fn transfer_rows(
    runtime: &Runtime,
    stream: Stream,
    (to, to_pitch): (*mut c_void, usize),
    (from, from_pitch): (*const c_void, usize),
    (width, height): (usize, usize),
    direction: i32,
    waits: fn(Memory, Memory) -> bool,
) -> Result {
    require(height <= 1 || width <= to_pitch.min(from_pitch), Status::INVALID_PITCH_VALUE)?;
    let span = |pitch: usize| match width.min(height) {
        0 => 0,
        _ => pitch.saturating_mul(height - 1).saturating_add(width),
    };
    let ends = ends(runtime, (to, span(to_pitch)), (from, span(from_pitch)), direction)?;
    let Some((to, from)) = ends else { return Ok(()) };
    let waits = waits(from.memory(), to.memory());
    transfer(
        runtime,
        stream,
        Command::Rows { to: (to, to_pitch), from: (from, from_pitch), width, height },
        waits,
    )
}

fn fill(runtime: &Runtime, to: *mut c_void, value: i32, size: usize) -> Result {
    fill_elements(runtime, to, value as u8, size)
}

fn fill_async(runtime: &Runtime, to: *mut c_void, value: i32, size: usize, stream: Stream) -> Result {
    fill_elements_async(runtime, to, value as u8, size, stream)
}

fn fill_elements<T: Into<i32>>(runtime: &Runtime, to: *mut c_void, value: T, count: usize) -> Result {
    transfer_fill(runtime, None, to, value, count)
}

fn fill_elements_async<T: Into<i32>>(
    runtime: &Runtime,
    to: *mut c_void,
    value: T,
    count: usize,
    stream: Stream,
) -> Result {
    transfer_fill(runtime, Some(stream), to, value, count)
}

/// Only the synchronous form on pinned memory makes the host wait.
fn transfer_fill<T: Into<i32>>(
    runtime: &Runtime,
    stream: Option<Stream>,
    to: *mut c_void,
    value: T,
    count: usize,
) -> Result {
    if count == 0 {
        return Ok(());
    }
    let width = size_of::<T>();
    require((to as usize).is_multiple_of(width), Status::INVALID_VALUE)?;
    let to = runtime.allocations.known_extent(to, count.saturating_mul(width))?;
    let waits = stream.is_none() && to.memory() == Memory::Pinned;
    transfer(
        runtime,
        stream.unwrap_or(Stream::DEFAULT),
        Command::Fill { to, value: value.into() as u32, width },
        waits,
    )
}

fn transfer(runtime: &Runtime, stream: Stream, command: Command, host_waits: bool) -> Result {
    let end = runtime.enqueue(&*runtime.queue(stream)?, command)?;
    if host_waits { finish(end.as_slice()) } else { Ok(()) }
}
