//! Kernel launches: their limits, and the copy of their arguments.

use std::sync::atomic::Ordering::Relaxed;

use crate::api::Status;
use crate::api::structs::Dim3;
use crate::api::types::{HostStub, Kernel, Stream};
use crate::cpu::execution::Command;
use crate::cpu::kernels::{Code, Entry, Launch};
use crate::cpu::limits::{MAX_BLOCK, MAX_GRID, MAX_THREADS_PER_BLOCK};
use crate::cpu::result::{Result, require};
use crate::cpu::state::{Runtime, registered};
use crate::effects::{Dimensions, Launched};

/// CUDA's keys in a launch's `extra`.
const BUFFER_POINTER: usize = 1;
const BUFFER_SIZE: usize = 2;

/// # Safety
/// A `dim3` must be at its address. `arguments` and `extra` must each be null, or as for the function that reads it.
pub unsafe fn launch(
    runtime: &Runtime,
    kernel: Launched,
    shape: [Dimensions; 2],
    shared: usize,
    arguments: [usize; 2],
    stream: Stream,
    is_cooperative: bool,
) -> Result {
    let shape = shape.map(|dimensions| match dimensions {
        Dimensions::Given([x, y, z]) => Dim3 { x, y, z },
        // SAFETY: the caller promises it.
        Dimensions::Dim3(address) => unsafe { (address.0 as *const Dim3).read() },
    });
    // SAFETY: the caller's promise is the same.
    let (launch, device) = unsafe { prepare(runtime, kernel, shape, shared, arguments) }?;
    let queue = runtime.queue(stream)?;
    // Code runs only on the device that it was loaded on.
    require(queue.facts.device == device, Status::INVALID_HANDLE)?;
    runtime.enqueue(&queue, Command::launch(Launch { is_cooperative, ..launch })).map(drop)
}

/// The name that the call gave, the code, and the device that it is loaded on.
pub fn find(runtime: &Runtime, kernel: Launched) -> Result<(usize, Code, usize)> {
    match kernel {
        Launched::Loaded(handle) => {
            runtime.kernels.get(handle.0).map(|it| (handle.0, it.code.clone(), it.device))
        }
        Launched::Registered(host_stub) => {
            let device = runtime.current_device().ordinal;
            Ok((host_stub.0, registered::kernel(host_stub, device)?, device))
        }
        Launched::Either(name) => {
            find(runtime, Kernel(name).into()).or_else(|_| find(runtime, HostStub(name).into()))
        }
    }
}

/// Checks a launch, and queues nothing. It also gives the kernel's device.
///
/// # Safety
/// `arguments` and `extra` must each be null, or as for the function that reads it.
pub unsafe fn prepare(
    runtime: &Runtime,
    kernel: Launched,
    [grid, block]: [Dim3; 2],
    shared: usize,
    [arguments, extra]: [usize; 2],
) -> Result<(Launch, usize)> {
    let (named, code, device) = find(runtime, kernel)?;
    let block_fits = fits(block, MAX_BLOCK) && block.x * block.y * block.z <= MAX_THREADS_PER_BLOCK;
    let shared_fits = shared <= code.entry().max_dynamic_shared.load(Relaxed) as usize;
    let is_a_stand_in = code.entry().is_a_stand_in();
    require(block_fits && fits(grid, MAX_GRID) && (shared_fits || is_a_stand_in), Status::INVALID_VALUE)?;

    // SAFETY: the caller's promise is the same.
    let arguments = unsafe {
        match (arguments, extra) {
            (_, 0) => gather(arguments as *const *const u8, code.entry())?,
            (0, _) => unpack(extra as *const [usize; 2], code.entry())?,
            _ => return Err(Status::INVALID_VALUE),
        }
    };
    Ok((
        Launch { code, named, shared, grid, block, is_cooperative: false, arguments: arguments.into() },
        device,
    ))
}

fn fits(size: Dim3, limit: Dim3) -> bool {
    (1..=limit.x).contains(&size.x) && (1..=limit.y).contains(&size.y) && (1..=limit.z).contains(&size.z)
}

/// # Safety
/// Unless it is null, `addresses` must have the address of a value, or null, for each parameter.
unsafe fn gather(addresses: *const *const u8, entry: &Entry) -> Result<Vec<u8>> {
    require(entry.parameters.is_empty() || !addresses.is_null(), Status::INVALID_VALUE)?;
    let mut values = Vec::with_capacity(entry.argument_bytes());
    for (index, place) in entry.parameters.iter().enumerate() {
        // SAFETY: the caller promises an address for each parameter.
        let value = unsafe { *addresses.add(index) };
        require(!value.is_null(), Status::INVALID_VALUE)?;
        values.resize(place.start, 0);
        // SAFETY: and a value of the parameter's type behind it.
        values.extend_from_slice(unsafe { std::slice::from_raw_parts(value, place.len()) });
    }
    Ok(values)
}

/// # Safety
/// `extra` must be pairs of a key and its value, up to a key that is neither of the two.
unsafe fn unpack(mut extra: *const [usize; 2], entry: &Entry) -> Result<Vec<u8>> {
    let (mut address, mut length) = (0, 0);
    // SAFETY: the caller promises each key, a value after each known one, and a block of that length.
    let block = unsafe {
        loop {
            match extra.cast::<usize>().read() {
                BUFFER_POINTER => address = (*extra)[1],
                BUFFER_SIZE if (*extra)[1] != 0 => length = ((*extra)[1] as *const usize).read(),
                _ => break,
            }
            extra = extra.add(1);
        }
        require(address != 0, Status::INVALID_VALUE)?;
        std::slice::from_raw_parts(address as *const u8, length)
    };
    block.get(..entry.argument_bytes()).map(<[u8]>::to_vec).ok_or(Status::INVALID_VALUE)
}
