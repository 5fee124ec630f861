//! Buffers and events that other processes open. Both are shared pages.

use std::ffi::c_void;
use std::sync::Arc;

use super::allocations::{Allocation, Memory, Origin};
use super::boundary::{Result, provide, require};
use super::command::Command;
use super::events::EventState;
use super::runtime::Runtime;
use super::words::{Awaited, Relation, Word};
use crate::api::constants::ipc_flag;
use crate::api::types::{Event, IpcHandle, Out};
use crate::api::{Backend, Status};
use crate::os::Pages;

provide! {
    IpcGetMemHandle => export_memory(handle: Out<IpcHandle>, pointer: *mut c_void);
    IpcOpenMemHandle => open_memory(pointer: Out<*mut c_void>, handle: IpcHandle, flags: u32);
    IpcCloseMemHandle => close_memory(pointer: *mut c_void);
    IpcGetEventHandle => export_event(handle: Out<IpcHandle>, event: Event);
    IpcOpenEventHandle => open_event(event: Out<Event>, handle: IpcHandle);
}

/// A handle's first word.
const MEMORY: u64 = 1;
const EVENT: u64 = 2;

fn export(kind: u64, allocation: &Allocation) -> Result<IpcHandle> {
    let [first, second, third] = allocation.pages().and_then(Pages::name).ok_or(Status::INVALID_VALUE)?;
    Ok(IpcHandle([kind, std::process::id().into(), allocation.size as u64, first, second, third, 0, 0]))
}

fn import(runtime: &Runtime, wanted: u64, handle: IpcHandle) -> Result<Allocation> {
    let [kind, process, size, first, second, third, ..] = handle.0;
    require(kind == wanted, Status::INVALID_VALUE)?;
    require(process != u64::from(std::process::id()), Status::INVALID_CONTEXT)?;
    let pages = Pages::open([first, second, third], Allocation::mapped_length(size as usize)?);
    let pages = pages.or(Err(Status::INVALID_HANDLE))?;
    Ok(on_device(runtime, pages.address(), size as usize, Origin::Imported(pages)))
}

fn on_device(runtime: &Runtime, address: usize, size: usize, origin: Origin) -> Allocation {
    Allocation { address, size, memory: Memory::Device, device: runtime.current_device().ordinal, origin }
}

fn export_memory(runtime: &Runtime, handle: &mut IpcHandle, pointer: *mut c_void) -> Result {
    let allocation = runtime.allocations.extent(pointer, 1)?.allocation;
    *handle = export(MEMORY, &*allocation.ok_or(Status::INVALID_VALUE)?)?;
    Ok(())
}

fn open_memory(runtime: &Runtime, pointer: &mut *mut c_void, handle: IpcHandle, flags: u32) -> Result {
    require(flags == ipc_flag::LAZY_ENABLE_PEER_ACCESS.value(Backend::Cpu), Status::INVALID_VALUE)?;
    let allocation = import(runtime, MEMORY, handle)?;
    runtime.current_device().reserve(allocation.size)?;
    *pointer = runtime.allocations.insert(allocation)?;
    Ok(())
}

fn close_memory(runtime: &Runtime, pointer: *mut c_void) -> Result {
    let allocation = runtime.allocations.starting_at(pointer)?;
    require(matches!(allocation.origin, Origin::Imported(_)), Status::INVALID_VALUE)?;
    runtime.free(allocation)
}

/// An interprocess event: how often it has been recorded, and the latest recording that a stream has reached.
pub struct Recordings {
    page: Arc<Allocation>,
    issued: Word,
    reached: Word,
}

impl Recordings {
    pub fn create(runtime: &Runtime) -> Result<Self> {
        const SIZE: usize = 2 * size_of::<u64>();
        let pages = Pages::shareable(Allocation::mapped_length(SIZE)?).or(Err(Status::OUT_OF_MEMORY))?;
        Self::within(on_device(runtime, pages.address(), SIZE, Origin::Allocated(pages)))
    }

    fn within(page: Allocation) -> Result<Self> {
        let page = Arc::new(page);
        let word = |index| Word::new(page.part(index * size_of::<u64>(), size_of::<u64>()));
        Ok(Self { issued: word(0)?, reached: word(1)?, page })
    }

    /// Counts a recording, and gives the command that completes it.
    pub fn issue(&self) -> Command {
        Command::Raise(self.reached.clone(), self.issued.update(|count| Some(count + 1)) + 1)
    }

    pub fn latest(&self) -> Awaited {
        let word = self.reached.clone();
        Awaited { word, relation: Relation::AtLeast, value: self.issued.load(), mask: u64::MAX }
    }
}

fn export_event(runtime: &Runtime, handle: &mut IpcHandle, event: Event) -> Result {
    let event = runtime.events.get(event.0)?;
    *handle = export(EVENT, &event.shared.as_ref().ok_or(Status::INVALID_HANDLE)?.page)?;
    Ok(())
}

fn open_event(runtime: &Runtime, event: &mut Event, handle: IpcHandle) -> Result {
    let shared = Recordings::within(import(runtime, EVENT, handle)?)?;
    *event = Event(runtime.events.insert(EventState::new(runtime, false, Some(shared)))?);
    Ok(())
}
