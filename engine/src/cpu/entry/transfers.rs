//! Copies and fills.

use std::sync::Arc;

use super::symbols;
use crate::api::constants::{Constant, direction};
use crate::api::types::Stream;
use crate::api::{Backend, Memory, Status};
use crate::cpu::execution::{Command, Queue, finish};
use crate::cpu::memory::{Block, Staged};
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;
use crate::effects::{Bytes, Call, Copied, Copying, Form, Role, blocking};

/// Reads a copy's struct, or looks up its variable on the current device.
pub fn resolve(runtime: &Runtime, call: Call, copied: Copied) -> Result<Copying> {
    Ok(copied.resolve(call, |symbol| symbols::find(runtime, symbol))?)
}

/// Checks a copy, and queues nothing. One of no bytes has no command.
pub fn copy_command(runtime: &Runtime, copying: Copying) -> Result<Option<Command>> {
    let Copying { to, from, direction: stated, devices } = copying;
    devices.into_iter().flatten().try_for_each(|device| runtime.device(device).map(drop))?;
    require(to.rows_are_apart() && from.rows_are_apart(), Status::INVALID_PITCH_VALUE)?;
    let is_stated = |direction: &Constant| direction.value(Backend::Cpu) == stated as u32;
    require(direction::ALL.iter().any(is_stated), Status::INVALID_MEMCPY_DIRECTION)?;
    if to.span() == 0 {
        return Ok(None);
    }
    let end = |bytes: Bytes, one_way| -> Result<Block> {
        let extent = runtime.allocations.extent(bytes.address, bytes.span())?;
        let stated_on_device = is_stated(one_way) || is_stated(&direction::DEVICE_TO_DEVICE);
        require(!stated_on_device || extent.memory() != Memory::Pageable, Status::INVALID_VALUE)?;
        Ok(Block { extent, bytes })
    };
    Ok(Some(Command::Copy {
        to: end(to, &direction::HOST_TO_DEVICE)?,
        from: end(from, &direction::DEVICE_TO_HOST)?,
    }))
}

/// CUDA orders a synchronous copy between devices against the work on both. Here the host waits, to the same effect.
///
/// # Safety
/// An end in pageable memory must have all its rows.
pub unsafe fn copy(runtime: &Runtime, copying: Copying, stream: Stream, form: Form) -> Result {
    const ORDERED: [Role; 2] = [Role::Default, Role::Blocking];
    let Some(Command::Copy { to, from }) = copy_command(runtime, copying)? else { return Ok(()) };
    let current = runtime.current_device();
    let peers = copying.devices.filter(|it| form == Form::Synchronous && *it != [current.ordinal as i32; 2]);
    for device in peers.into_iter().flatten() {
        finish(&runtime.device(device)?.unfinished(&ORDERED)?)?;
    }
    // SAFETY: the caller's promise is the same.
    unsafe { queue_copy(runtime, &*runtime.queue(stream)?, to, from, form) }?;
    if peers.is_some() { finish(&current.unfinished(&ORDERED)?) } else { Ok(()) }
}

/// # Safety
/// As for [`copy`].
unsafe fn queue_copy(runtime: &Runtime, queue: &Queue, to: Block, from: Block, form: Form) -> Result {
    let (source, destination) = (from.extent.memory(), to.extent.memory());
    let mut host_waits = blocking::copy(source, destination, form).on_cpu();
    // A graph reads its source at each launch, so nothing is staged for it.
    let is_captured = || runtime.captures.if_any(|captures| Ok(captures.holds(queue.facts)));
    if !host_waits && blocking::is_staged(source, destination) && !is_captured()? {
        // SAFETY: the caller promises the bytes.
        match unsafe { Staged::take(from.bytes) } {
            Some(staged) => {
                return submit(runtime, queue, Command::Upload { to, from: Arc::new(staged) }, false);
            }
            None => host_waits = true,
        }
    }
    submit(runtime, queue, Command::Copy { to, from }, host_waits)
}

/// Checks a fill, and queues nothing. One of no bytes has no command.
pub fn fill_command(runtime: &Runtime, bytes: Bytes, value: u32) -> Result<Option<Command>> {
    if bytes.span() == 0 {
        return Ok(None);
    }
    let is_aligned = |offset: usize| offset.is_multiple_of(bytes.element);
    require(
        is_aligned(bytes.address) && (bytes.height == 1 || is_aligned(bytes.pitch)),
        Status::INVALID_VALUE,
    )?;
    require(bytes.rows_are_apart() && bytes.layers_are_apart(), Status::INVALID_VALUE)?;
    let extent = runtime.allocations.known_extent(bytes.address, bytes.span())?;
    Ok(Some(Command::Fill { to: Block { extent, bytes }, value }))
}

pub fn fill(runtime: &Runtime, bytes: Bytes, value: u32, stream: Stream, form: Form) -> Result {
    let Some(Command::Fill { to, value }) = fill_command(runtime, bytes, value)? else { return Ok(()) };
    let host_waits = blocking::fill(to.extent.memory(), form).on_cpu();
    submit(runtime, &*runtime.queue(stream)?, Command::Fill { to, value }, host_waits)
}

fn submit(runtime: &Runtime, queue: &Queue, command: Command, host_waits: bool) -> Result {
    let end = runtime.enqueue(queue, command)?;
    if host_waits { finish(end.as_slice()) } else { Ok(()) }
}
