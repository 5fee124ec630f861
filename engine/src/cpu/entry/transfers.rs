//! Copies and fills.

use std::sync::Arc;

use crate::api::constants::{Constant, direction};
use crate::api::types::Stream;
use crate::api::{Backend, Memory, Status};
use crate::cpu::execution::{Command, Queue, Rows, finish};
use crate::cpu::memory::{Extent, Staged};
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;
use crate::effects::{Bytes, Form, Role, blocking};

/// # Safety
/// An end in pageable memory must have all its rows.
pub unsafe fn copy(
    runtime: &Runtime,
    [to, from]: [Bytes; 2],
    direction: i32,
    stream: Stream,
    form: Form,
) -> Result {
    let rows = Rows { width: to.width, height: to.height, to_pitch: to.pitch, from_pitch: from.pitch };
    require(rows.height <= 1 || rows.width <= to.pitch.min(from.pitch), Status::INVALID_PITCH_VALUE)?;
    let Some([to, from]) = ends(runtime, [to, from], direction)? else { return Ok(()) };
    let queue = runtime.queue(stream)?;
    let mut host_waits = blocking::copy(from.memory(), to.memory(), form).on_cpu();
    // A graph reads its source at each launch, so nothing is staged for it.
    let is_captured = || runtime.captures.if_any(|captures| Ok(captures.holds(queue.facts)));
    if !host_waits && blocking::is_staged(from.memory(), to.memory()) && !is_captured()? {
        // SAFETY: the caller promises the bytes.
        match unsafe { Staged::take(&from) } {
            Some(staged) => {
                return submit(runtime, &queue, Command::Upload { to, from: Arc::new(staged), rows }, false);
            }
            None => host_waits = true,
        }
    }
    submit(runtime, &queue, Command::Copy { to, from, rows }, host_waits)
}

/// CUDA orders the synchronous form against the work on both devices. Here the host waits, to the same effect.
pub fn copy_between_devices(
    runtime: &Runtime,
    ends: [Bytes; 2],
    devices: [i32; 2],
    stream: Stream,
    form: Form,
) -> Result {
    const ON_DEVICES: i32 = direction::DEVICE_TO_DEVICE.value(Backend::Cpu) as i32;
    const ORDERED: [Role; 2] = [Role::Default, Role::Blocking];
    let (devices, current) =
        ([runtime.device(devices[0])?, runtime.device(devices[1])?], runtime.current_device());
    let is_ordered =
        form == Form::Synchronous && devices.iter().any(|device| device.ordinal != current.ordinal);
    if is_ordered {
        devices.iter().try_for_each(|device| finish(&device.unfinished(&ORDERED)?))?;
    }
    // SAFETY: that direction refuses pageable memory.
    unsafe { copy(runtime, ends, ON_DEVICES, stream, form) }?;
    if is_ordered { finish(&current.unfinished(&ORDERED)?) } else { Ok(()) }
}

/// Checks a copy's destination and source. One of no bytes has neither.
fn ends(runtime: &Runtime, [to, from]: [Bytes; 2], stated: i32) -> Result<Option<[Extent; 2]>> {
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
    Ok(Some([end(to, &direction::HOST_TO_DEVICE)?, end(from, &direction::DEVICE_TO_HOST)?]))
}

pub fn fill(runtime: &Runtime, bytes: Bytes, value: u32, stream: Stream, form: Form) -> Result {
    if bytes.span() == 0 {
        return Ok(());
    }
    let Bytes { address, element, width, height, pitch } = bytes;
    require(address.is_multiple_of(element), Status::INVALID_VALUE)?;
    let to = runtime.allocations.known_extent(address, bytes.span())?;
    let host_waits = blocking::fill(to.memory(), form).on_cpu();
    let rows = Rows { width, height, to_pitch: pitch, from_pitch: 0 };
    submit(runtime, &*runtime.queue(stream)?, Command::Fill { to, value, element, rows }, host_waits)
}

fn submit(runtime: &Runtime, queue: &Queue, command: Command, host_waits: bool) -> Result {
    let end = runtime.enqueue(queue, command)?;
    if host_waits { finish(end.as_slice()) } else { Ok(()) }
}
