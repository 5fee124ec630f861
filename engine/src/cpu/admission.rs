//! The reasons to refuse any call, and what is settled before the runtime starts.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::limits::DEFAULT_WARP_SIZE;
use super::result::{Result, require};
use crate::api::Status;

pub const VISIBLE_DEVICES: &str = "CUDA_VISIBLE_DEVICES";

static DEVICE_COUNT: AtomicU32 = AtomicU32::new(1);
static WARP_SIZE: AtomicU32 = AtomicU32::new(DEFAULT_WARP_SIZE);
/// The child of a fork has the runtime's state but none of its threads.
static FORKED_AFTER_INIT: AtomicBool = AtomicBool::new(false);
static FAULT: OnceLock<Status> = OnceLock::new();

thread_local! {
    /// All that a stream's thread can call the runtime from is a host function.
    static ON_STREAM_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread may call the runtime now.
pub fn check() -> Result {
    require(!forked_after_init(), Status::NOT_INITIALIZED)?;
    require(!ON_STREAM_THREAD.get(), Status::NOT_PERMITTED)?;
    check_fault()
}

pub extern "C" fn note_fork() {
    FORKED_AFTER_INIT.store(true, Relaxed);
}

pub fn shape_devices(count: u32, warp_size: u32) {
    DEVICE_COUNT.store(count, Relaxed);
    WARP_SIZE.store(warp_size, Relaxed);
}

pub fn warp_size() -> u32 {
    WARP_SIZE.load(Relaxed)
}

/// With those that this process cannot see.
pub fn device_count() -> usize {
    DEVICE_COUNT.load(Relaxed) as usize
}

/// The indices in `CUDA_VISIBLE_DEVICES`, up to the first entry that is no device. With one listed twice, there are none.
pub fn visible_devices() -> Result<Vec<usize>> {
    let Some(list) = std::env::var_os(VISIBLE_DEVICES) else { return Ok(Vec::from_iter(0..device_count())) };
    let index = |entry: &str| entry.trim().parse().ok().filter(|&index| index < device_count());
    let visible = Vec::from_iter(list.to_string_lossy().split(',').map_while(index));
    require(BTreeSet::from_iter(&visible).len() == visible.len(), Status::INVALID_DEVICE)?;
    require(!visible.is_empty(), Status::NO_DEVICE)?;
    Ok(visible)
}

pub fn forked_after_init() -> bool {
    FORKED_AFTER_INIT.load(Relaxed)
}

pub fn become_stream_thread() {
    ON_STREAM_THREAD.set(true);
}

/// Records that a kernel failed. As on CUDA, nothing runs after that, and every call gives the first fault.
pub fn raise_fault(status: Status) {
    FAULT.get_or_init(|| status);
}

pub fn check_fault() -> Result {
    FAULT.get().copied().map_or(Ok(()), Err)
}
