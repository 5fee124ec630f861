//! Buffers and events that other processes open. Both are shared pages.

use crate::api::constants::ipc_flag;
use crate::api::structs::{IpcEventHandle, IpcMemHandle};
use crate::api::types::Event;
use crate::api::{Backend, Function, Memory, Status};
use crate::cpu::memory::{Allocation, Origin, Storage};
use crate::cpu::result::{Result, require};
use crate::cpu::state::{EventState, Recordings, Runtime};

/// The bytes of any kind of handle.
pub type Name = [u8; 64];

/// A name's first word.
const MEMORY: u64 = 1;
const EVENT: u64 = 2;
pub const POOLED: u64 = 3;

pub fn export(kind: u64, allocation: &Allocation) -> Result<Name> {
    let [first, second, third] = allocation.storage().and_then(Storage::name).ok_or(Status::INVALID_VALUE)?;
    let words = [kind, std::process::id().into(), allocation.size as u64, first, second, third, 0, 0];
    Ok(words.map(u64::to_le_bytes).as_flattened().try_into().expect("eight words are 64 bytes"))
}

pub fn import(
    wanted: u64,
    name: Name,
    device: usize,
    origin: impl FnOnce(Storage) -> Origin,
) -> Result<Allocation> {
    let [kind, process, size, first, second, third] =
        std::array::from_fn(|index| u64::from_le_bytes(name.as_chunks().0[index]));
    require(kind == wanted, Status::INVALID_VALUE)?;
    require(kind == POOLED || process != u64::from(std::process::id()), Status::INVALID_CONTEXT)?;
    let size = size as usize;
    let storage = Storage::open([first, second, third], size)?;
    Ok(Allocation::new(storage.address(), size, Memory::Device, device, origin(storage)))
}

pub fn export_memory(runtime: &Runtime, handle: &mut IpcMemHandle, pointer: usize) -> Result {
    let allocation = runtime.allocations.holding(pointer)?.filter(|it| it.can_be_exported());
    handle.reserved = export(MEMORY, &*allocation.ok_or(Status::INVALID_VALUE)?)?;
    Ok(())
}

pub fn open_memory(runtime: &Runtime, pointer: &mut usize, handle: IpcMemHandle, flags: u32) -> Result {
    require(flags == ipc_flag::LAZY_ENABLE_PEER_ACCESS.value(Backend::Cpu), Status::INVALID_VALUE)?;
    let allocation = import(MEMORY, handle.reserved, runtime.current_device().ordinal, Origin::Imported)?;
    runtime.current_device().reserve(allocation.size)?;
    *pointer = runtime.allocations.insert(allocation)?;
    Ok(())
}

pub fn close_memory(runtime: &Runtime, function: Function, pointer: usize) -> Result {
    let allocation = runtime.allocations.starting_at(pointer)?;
    require(matches!(allocation.origin, Origin::Imported(_)), Status::INVALID_VALUE)?;
    runtime.free(function, allocation)
}

pub fn export_event(runtime: &Runtime, handle: &mut IpcEventHandle, event: Event) -> Result {
    let event = runtime.events.get(event.0)?;
    handle.reserved = export(EVENT, &event.shared.as_ref().ok_or(Status::INVALID_HANDLE)?.page)?;
    Ok(())
}

pub fn open_event(runtime: &Runtime, event: &mut Event, handle: IpcEventHandle) -> Result {
    let shared = Recordings::within(import(
        EVENT,
        handle.reserved,
        runtime.current_device().ordinal,
        Origin::Imported,
    )?)?;
    *event = Event(runtime.events.insert(EventState::new(
        runtime.current_device().ordinal,
        false,
        Some(shared),
    ))?);
    Ok(())
}
