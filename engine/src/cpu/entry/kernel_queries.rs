//! A kernel's attributes as a struct, its preferences, and how many of its blocks fit on a multiprocessor.

use std::sync::atomic::Ordering::Relaxed;

use super::launches;
use crate::api::Status;
use crate::api::constants::{cache_config, occupancy_flag, shared_memory_config};
use crate::api::structs::KernelAttributes;
use crate::api::types::{HostStub, Kernel};
use crate::cpu::admission::warp_size;
use crate::cpu::kernels::Code;
use crate::cpu::limits::{MAX_SHARED_BYTES, MAX_THREADS_PER_BLOCK, MULTIPROCESSORS};
use crate::cpu::result::{Result, require, require_flags, require_one_of};
use crate::cpu::state::Runtime;
use crate::effects::Launched;

fn code_of(runtime: &Runtime, kernel: impl Into<Launched>) -> Result<Code> {
    launches::find(runtime, kernel.into()).map(|(_, code, _)| code)
}

/// What a GPU's compiler gives a kernel, such as its registers, is zero.
pub fn attributes(runtime: &Runtime, attributes: &mut KernelAttributes, kernel: HostStub) -> Result {
    let code = code_of(runtime, kernel)?;
    *attributes = KernelAttributes {
        maxThreadsPerBlock: MAX_THREADS_PER_BLOCK as i32,
        maxDynamicSharedSizeBytes: code.entry().max_dynamic_shared.load(Relaxed),
        preferredShmemCarveout: code.entry().carveout.load(Relaxed),
        // SAFETY: it is made of numbers.
        ..unsafe { std::mem::zeroed() }
    };
    Ok(())
}

/// No function reads a kernel's preferences back, so they are only checked.
pub fn set_cache_config(runtime: &Runtime, kernel: HostStub, config: i32) -> Result {
    code_of(runtime, kernel)?;
    require_one_of(config as u32, cache_config::ALL, Status::INVALID_VALUE)
}

pub fn set_cache_config_of_loaded(runtime: &Runtime, kernel: Kernel, config: i32) -> Result {
    code_of(runtime, kernel)?;
    require_one_of(config as u32, cache_config::ALL, Status::INVALID_VALUE)
}

pub fn set_bank_size(runtime: &Runtime, kernel: HostStub, config: i32) -> Result {
    code_of(runtime, kernel)?;
    require_one_of(config as u32, shared_memory_config::ALL, Status::INVALID_VALUE)
}

/// On one multiprocessor, which has the threads and the shared memory of one largest block.
pub fn fitting_blocks(threads: u32, shared: usize) -> u32 {
    let by_threads = MAX_THREADS_PER_BLOCK / threads.max(1).div_ceil(warp_size()).saturating_mul(warp_size());
    MAX_SHARED_BYTES.checked_div(shared).map_or(by_threads, |by_memory| by_threads.min(by_memory as u32))
}

fn active_blocks(
    runtime: &Runtime,
    blocks: &mut i32,
    kernel: impl Into<Launched>,
    threads: i32,
    shared: usize,
    flags: u32,
) -> Result {
    code_of(runtime, kernel)?;
    require_flags(flags, occupancy_flag::ALL)?;
    require(threads > 0, Status::INVALID_VALUE)?;
    *blocks = fitting_blocks(threads as u32, shared) as i32;
    Ok(())
}

fn best_block(
    runtime: &Runtime,
    grid: &mut i32,
    block: &mut i32,
    kernel: impl Into<Launched>,
    shared: usize,
    limit: i32,
    flags: u32,
) -> Result {
    code_of(runtime, kernel)?;
    require_flags(flags, occupancy_flag::ALL)?;
    let threads = match u32::try_from(limit).or(Err(Status::INVALID_VALUE))? {
        0 => MAX_THREADS_PER_BLOCK,
        limit => limit.min(MAX_THREADS_PER_BLOCK),
    };
    let blocks = fitting_blocks(threads, shared) * MULTIPROCESSORS;
    (*grid, *block) = (blocks as i32, if blocks == 0 { 0 } else { threads as i32 });
    Ok(())
}

pub fn blocks_of_registered(
    runtime: &Runtime,
    blocks: &mut i32,
    kernel: HostStub,
    threads: i32,
    shared: usize,
    flags: u32,
) -> Result {
    active_blocks(runtime, blocks, kernel, threads, shared, flags)
}

pub fn block_for_registered(
    runtime: &Runtime,
    grid: &mut i32,
    block: &mut i32,
    kernel: HostStub,
    shared: usize,
    limit: i32,
    flags: u32,
) -> Result {
    best_block(runtime, grid, block, kernel, shared, limit, flags)
}

pub fn blocks_of_loaded(
    runtime: &Runtime,
    blocks: &mut i32,
    kernel: Kernel,
    threads: i32,
    shared: usize,
    flags: u32,
) -> Result {
    active_blocks(runtime, blocks, kernel, threads, shared, flags)
}

pub fn block_for_loaded(
    runtime: &Runtime,
    grid: &mut i32,
    block: &mut i32,
    kernel: Kernel,
    shared: usize,
    limit: i32,
    flags: u32,
) -> Result {
    best_block(runtime, grid, block, kernel, shared, limit, flags)
}
