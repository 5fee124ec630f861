//! Copies and fills.

use std::sync::Arc;

use super::symbols;
use crate::api::constants::{Constant, direction};
use crate::api::types::Stream;
use crate::api::{Backend, Memory, Status};
use crate::cpu::execution::{Command, Queue, finish};
use crate::cpu::memory::{Block, Extent, Staged};
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;
use crate::effects::{Batch, Bytes, Call, Copied, Copying, Form, Role, blocking};

/// Reads a copy's struct, or looks up its variable on the current device.
pub fn resolve(runtime: &Runtime, call: Call, copied: Copied) -> Result<Copying> {
    Ok(copied.resolve(call, |symbol| symbols::find(runtime, symbol))?)
}

/// Checks a copy, and queues nothing. One of no bytes has no command.
pub fn copy_command(runtime: &Runtime, copying: Copying) -> Result<Option<Command>> {
    let Copying { to, from, direction: stated, devices } = copying;
    devices.into_iter().flatten().try_for_each(|device| runtime.device(device).map(drop))?;
    require(to.rows_are_apart() && from.rows_are_apart(), Status::INVALID_PITCH_VALUE)?;
    require(
        [to, from].iter().all(|end| end.span() == 0 || end.pitch == 0 || end.width <= end.pitch),
        Status::INVALID_VALUE,
    )?;
    let is_stated = |direction: &Constant| direction.value(Backend::Cpu) == stated as u32;
    require(direction::ALL.iter().any(is_stated), Status::INVALID_MEMCPY_DIRECTION)?;
    if to.span() == 0 {
        return Ok(None);
    }
    let end = |bytes: Bytes, one_way| -> Result<Extent> {
        let extent = runtime.allocations.extent(bytes.address, bytes.span())?;
        let stated_on_device = is_stated(one_way) || is_stated(&direction::DEVICE_TO_DEVICE);
        require(!stated_on_device || extent.memory() != Memory::Pageable, Status::INVALID_VALUE)?;
        Ok(extent)
    };
    Ok(Some(Command::Copy {
        to: Block { extent: end(to, &direction::HOST_TO_DEVICE)?.writable()?, bytes: to },
        from: Block { extent: end(from, &direction::DEVICE_TO_HOST)?, bytes: from },
        direction: stated,
    }))
}

/// CUDA orders a synchronous copy between devices against the work on both. Here the host waits, to the same effect.
///
/// # Safety
/// An end in pageable memory must have all its rows.
pub unsafe fn copy(runtime: &Runtime, copying: Copying, stream: Stream, form: Form) -> Result {
    const ORDERED: [Role; 2] = [Role::Default, Role::Blocking];
    let Some(Command::Copy { to, from, direction }) = copy_command(runtime, copying)? else { return Ok(()) };
    let current = runtime.current_device();
    let peers = copying.devices.filter(|it| form == Form::Synchronous && *it != [current.ordinal as i32; 2]);
    for device in peers.into_iter().flatten() {
        finish(&runtime.device(device)?.unfinished(&ORDERED)?)?;
    }
    let queue = if copying.devices.is_some() || form == Form::Synchronous {
        runtime.uncaptured_queue(stream)?
    } else {
        runtime.queue(stream)?
    };
    // SAFETY: the caller's promise is the same.
    unsafe { queue_copy(runtime, &queue, [to, from], direction, form) }?;
    if peers.is_some() { finish(&current.unfinished(&ORDERED)?) } else { Ok(()) }
}

/// # Safety
/// As for [`copy`], until the stream has passed the batch.
pub unsafe fn copy_batch(runtime: &Runtime, call: Call, batch: Batch, stream: Stream) -> Result {
    require(Role::of_standard(stream) != Some(Role::Default), Status::INVALID_VALUE)?;
    let copies = batch.copies(call)?;
    runtime.uncaptured_queue(stream)?;
    // SAFETY: the caller's promise is the same.
    copies.into_iter().try_for_each(|(copying, form)| unsafe { copy(runtime, copying, stream, form) })
}

/// # Safety
/// As for [`copy`].
unsafe fn queue_copy(
    runtime: &Runtime,
    queue: &Queue,
    [to, from]: [Block; 2],
    direction: i32,
    form: Form,
) -> Result {
    let (source, destination) = (from.extent.memory(), to.extent.memory());
    let mut host_waits = blocking::copy(source, destination, form).on_cpu()
        || is_made_to_block(&to, form)?
        || is_made_to_block(&from, form)?;
    // A graph reads its source at each launch, so nothing is staged for it.
    let is_captured = || runtime.captures.if_any(|captures| Ok(captures.holds(queue.facts)));
    if !host_waits && blocking::is_staged(source, destination, form) && !is_captured()? {
        // SAFETY: the caller promises the bytes.
        match unsafe { Staged::take(from.bytes) } {
            Some(staged) => {
                return submit(runtime, queue, Command::Upload { to, from: Arc::new(staged) }, false);
            }
            None => host_waits = true,
        }
    }
    submit(runtime, queue, Command::Copy { to, from, direction }, host_waits)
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
    require(bytes.rows_are_apart() && bytes.fits_its_layers(), Status::INVALID_VALUE)?;
    let extent = runtime.allocations.known_extent(bytes.address, bytes.span())?.writable()?;
    Ok(Some(Command::Fill { to: Block { extent, bytes }, value }))
}

pub fn fill(runtime: &Runtime, bytes: Bytes, value: u32, stream: Stream, form: Form) -> Result {
    let Some(Command::Fill { to, value }) = fill_command(runtime, bytes, value)? else { return Ok(()) };
    let host_waits = blocking::fill(to.extent.memory(), form).on_cpu() || is_made_to_block(&to, form)?;
    let queue =
        if form == Form::Synchronous { runtime.uncaptured_queue(stream)? } else { runtime.queue(stream)? };
    submit(runtime, &queue, Command::Fill { to, value }, host_waits)
}

/// Whether a pointer's attribute has been set to say so.
fn is_made_to_block(block: &Block, form: Form) -> Result<bool> {
    let Some(allocation) = block.extent.allocation.as_ref().filter(|_| form == Form::Synchronous) else {
        return Ok(false);
    };
    Ok(*allocation.notes.is_synchronous.lock()? == Some(true))
}

fn submit(runtime: &Runtime, queue: &Queue, command: Command, host_waits: bool) -> Result {
    let end = runtime.enqueue(queue, command)?;
    if host_waits { finish(end.as_slice()) } else { Ok(()) }
}
