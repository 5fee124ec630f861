//! Copies and memsets, and which of them make the host wait.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::boundary::{Result, provide, require};
use super::command::Command;
use super::memory::{Extent, Memory};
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
unsafe fn copy(
    runtime: &Runtime,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    direction: i32,
) -> Result {
    let Some((to, from)) = ends(runtime, to, from, size, direction)? else { return Ok(()) };
    let waits = (from.memory(), to.memory()) != (Memory::Device, Memory::Device);
    transfer(runtime, Stream::DEFAULT, Command::Copy { to, from }, waits)
}

/// # Safety
/// An end in pageable memory must have `size` bytes.
unsafe fn copy_async(
    runtime: &Runtime,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    direction: i32,
    stream: Stream,
) -> Result {
    let Some((to, from)) = ends(runtime, to, from, size, direction)? else { return Ok(()) };
    let waits = match (from.memory(), to.memory()) {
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
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    stated: i32,
) -> Result<Option<(Extent, Extent)>> {
    let is_stated = |direction: &Constant| direction.value(Backend::Cpu) == stated as u32;
    require(direction::ALL.iter().any(is_stated), Status::INVALID_MEMCPY_DIRECTION)?;
    if size == 0 {
        return Ok(None);
    }
    let end = |pointer, one_way| {
        let extent = runtime.allocations.extent(pointer, size)?;
        let stated_on_device = is_stated(one_way) || is_stated(&direction::DEVICE_TO_DEVICE);
        require(!stated_on_device || extent.memory() != Memory::Pageable, Status::INVALID_VALUE)
            .map(|()| extent)
    };
    Ok(Some((end(to.cast_const(), &direction::HOST_TO_DEVICE)?, end(from, &direction::DEVICE_TO_HOST)?)))
}

/// Only pinned memory makes the host wait.
fn fill(runtime: &Runtime, to: *mut c_void, value: i32, size: usize) -> Result {
    let Some(to) = fill_target(runtime, to, size)? else { return Ok(()) };
    let waits = to.memory() == Memory::Pinned;
    transfer(runtime, Stream::DEFAULT, Command::Fill { to, value: value as u8 }, waits)
}

fn fill_async(runtime: &Runtime, to: *mut c_void, value: i32, size: usize, stream: Stream) -> Result {
    let Some(to) = fill_target(runtime, to, size)? else { return Ok(()) };
    transfer(runtime, stream, Command::Fill { to, value: value as u8 }, false)
}

fn fill_target(runtime: &Runtime, to: *mut c_void, size: usize) -> Result<Option<Extent>> {
    if size == 0 {
        return Ok(None);
    }
    let to = runtime.allocations.extent(to, size)?;
    require(to.memory() != Memory::Pageable, Status::INVALID_VALUE)?;
    Ok(Some(to))
}

fn transfer(runtime: &Runtime, stream: Stream, command: Command, host_waits: bool) -> Result {
    let end = runtime.enqueue(&*runtime.queue(stream)?, command)?;
    if host_waits { finish(&[end]) } else { Ok(()) }
}
