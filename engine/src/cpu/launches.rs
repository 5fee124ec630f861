//! Kernel launches: their limits, and the copy of their arguments.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;

use super::boundary::{Result, provide, require};
use super::command::Command;
use super::devices::{MAX_BLOCK, MAX_GRID, MAX_THREADS_PER_BLOCK};
use super::grid::Launch;
use super::image::Code;
use super::modules::registered_kernel;
use super::runtime::Runtime;
use crate::api::Status;
use crate::api::types::{Dim3, Kernel, Stream};

provide! {
    ModuleLaunchKernel => launch_from_module(
        kernel: Kernel, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, stream: Stream, arguments: Arguments, extra: Arguments);
    LaunchKernel => launch_registered(
        host_stub: *const c_void, grid: Dim3, block: Dim3, arguments: Arguments, shared: usize, stream: Stream);
}

/// The address of each of a kernel's arguments.
type Arguments = *const *mut c_void;

/// # Safety
/// As for [`prepare`].
#[expect(clippy::too_many_arguments, reason = "they are the C function's")]
unsafe fn launch_from_module(
    runtime: &Runtime,
    kernel: Kernel,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared: u32,
    stream: Stream,
    arguments: Arguments,
    extra: Arguments,
) -> Result {
    require(extra.is_null(), Status::NOT_SUPPORTED)?;
    let kernel = runtime.kernels.get(kernel.0)?;
    let grid = Dim3 { x: grid_x, y: grid_y, z: grid_z };
    let block = Dim3 { x: block_x, y: block_y, z: block_z };
    // SAFETY: the caller's promise is the same.
    let launch = unsafe { prepare(kernel.code.clone(), grid, block, shared as usize, arguments) }?;
    enqueue(runtime, launch, kernel.device, stream)
}

/// # Safety
/// As for [`prepare`].
unsafe fn launch_registered(
    runtime: &Runtime,
    host_stub: *const c_void,
    grid: Dim3,
    block: Dim3,
    arguments: Arguments,
    shared: usize,
    stream: Stream,
) -> Result {
    let device = runtime.current_device().ordinal;
    // SAFETY: the caller's promise is the same.
    let launch = unsafe { prepare(registered_kernel(host_stub, device)?, grid, block, shared, arguments) }?;
    enqueue(runtime, launch, device, stream)
}

/// # Safety
/// Unless it is null, `arguments` must point at a value, or null, for each of the kernel's parameters.
unsafe fn prepare(
    code: Code,
    grid: Dim3,
    block: Dim3,
    shared: usize,
    arguments: Arguments,
) -> Result<Launch> {
    let block_fits = fits(block, MAX_BLOCK) && block.x * block.y * block.z <= MAX_THREADS_PER_BLOCK;
    let shared_fits = shared <= code.entry().max_dynamic_shared.load(Relaxed) as usize;
    require(block_fits && fits(grid, MAX_GRID) && shared_fits, Status::INVALID_VALUE)?;
    let sizes = &code.entry().parameter_sizes;
    require(sizes.is_empty() || !arguments.is_null(), Status::INVALID_VALUE)?;
    let mut packed = Vec::with_capacity(sizes.iter().sum());
    for (index, &size) in sizes.iter().enumerate() {
        // SAFETY: the caller promises a pointer for each parameter.
        let value = unsafe { *arguments.add(index) };
        require(!value.is_null(), Status::INVALID_VALUE)?;
        // SAFETY: and a value of the parameter's type behind it.
        packed.extend_from_slice(unsafe { std::slice::from_raw_parts(value.cast::<u8>(), size) });
    }
    Ok(Launch { code, grid, block, arguments: packed.into() })
}

fn fits(size: Dim3, limit: Dim3) -> bool {
    (1..=limit.x).contains(&size.x) && (1..=limit.y).contains(&size.y) && (1..=limit.z).contains(&size.z)
}

/// Code runs only on the device that it was loaded on.
fn enqueue(runtime: &Runtime, launch: Launch, device: usize, stream: Stream) -> Result {
    let queue = runtime.queue(stream)?;
    require(queue.device == device, Status::INVALID_HANDLE)?;
    runtime.enqueue(&queue, Command::Launch(launch)).map(drop)
}
