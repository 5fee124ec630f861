//! All that the runtime holds, which the first call creates.

use std::sync::{Arc, LazyLock, Mutex};

use super::captures::SharedCaptures;
use super::contexts::Contexts;
use super::device::Device;
use super::event::EventState;
use super::graphs::{ExecutableState, SharedGraphs};
use super::handles::Handles;
use super::module::{KernelState, ModuleState};
use super::physical::PhysicalHandles;
use super::task::Task;
use super::user_object::UserObjectState;
use crate::api::types::{Pool, Stream};
use crate::api::{Description, Function, Library, Memory, Needs, Status};
use crate::cpu::admission;
use crate::cpu::execution::{Command, Point, Queue};
use crate::cpu::memory::{
    ALLOCATIONS, Allocation, Allocations, GraphLife, Origin, PoolState, Retired, Sharing, Storage,
};
use crate::cpu::result::Result;
use crate::effects::blocking::Awaited;
use crate::effects::capture::Captures;
use crate::effects::graph::Graphs;
use crate::effects::{self, Role};
use crate::os;

pub struct Runtime {
    pub devices: Vec<Device>,
    /// Why there are none, if that is so.
    lack_of_devices: Result,
    pub contexts: Contexts,
    pub streams: Handles<Queue>,
    pub events: Handles<EventState>,
    pub modules: Handles<ModuleState>,
    pub kernels: Handles<KernelState>,
    pub pools: Handles<PoolState>,
    pub graphs: SharedGraphs,
    pub executables: Handles<Mutex<ExecutableState>>,
    pub user_objects: Handles<Mutex<UserObjectState>>,
    pub allocations: &'static Allocations,
    pub physical: PhysicalHandles,
    pub captures: SharedCaptures,
}

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    os::in_forked_child(admission::note_fork);
    os::flush_c_output_by_line();
    let pools = Handles::new();
    let visible = admission::visible_devices();
    let with_pool = |(ordinal, &index)| {
        Device::new(ordinal, index, Pool(pools.insert(PoolState::new(ordinal)).unwrap_or_default()))
    };
    let devices = Vec::from_iter(visible.iter().flatten().enumerate().map(with_pool));
    Runtime {
        contexts: Contexts::new(devices.len()),
        devices,
        lack_of_devices: visible.map(drop),
        pools,
        graphs: SharedGraphs::default(),
        user_objects: Handles::new(),
        executables: Handles::new(),
        captures: SharedCaptures::default(),
        streams: Handles::new(),
        events: Handles::new(),
        modules: Handles::new(),
        kernels: Handles::new(),
        allocations: &ALLOCATIONS,
        physical: PhysicalHandles::default(),
    }
});

impl Runtime {
    /// The runtime, if this thread may call that function now.
    pub fn admit(description: &Description) -> Result<&'static Self> {
        if description.needs != Needs::Nothing {
            RUNTIME.check()?;
        }
        if description.needs == Needs::Context {
            RUNTIME.contexts.enter(description.library == Library::Driver)?;
        }
        Ok(&RUNTIME)
    }

    pub fn check(&self) -> Result {
        admission::check().and(self.lack_of_devices)
    }

    pub fn current_device(&self) -> &Device {
        &self.devices[self.contexts.current_device()]
    }

    pub fn set_current_device(&self, ordinal: i32) -> Result {
        self.contexts.set_device(self.device(ordinal)?.ordinal)
    }

    pub fn device(&self, ordinal: i32) -> Result<&Device> {
        self.devices.get(ordinal as usize).ok_or(Status::INVALID_DEVICE)
    }

    /// Does the waiting that the function's `waits` line has CUDA do for a device.
    pub fn wait_as_described(&self, function: Function, device: usize) -> Result {
        match effects::wait(function) {
            Some((Awaited::Device, blocking)) if blocking.on_cpu() => self.devices[device].synchronize(),
            _ => Ok(()),
        }
    }

    pub fn queue(&self, stream: Stream) -> Result<Arc<Queue>> {
        match Role::of_standard(stream) {
            Some(role) => self.current_device().standard_queue(role),
            None => self.streams.get(stream.0),
        }
    }

    /// The same, for what cannot be done to a stream that is being captured.
    pub fn uncaptured_queue(&self, stream: Stream) -> Result<Arc<Queue>> {
        let queue = self.queue(stream)?;
        self.captures.if_any(|all| all.refuse(|it| it == queue.facts, Status::STREAM_CAPTURE_UNSUPPORTED))?;
        Ok(queue)
    }

    pub fn capturing<T>(
        &self,
        action: impl FnOnce(&mut Captures, &mut Graphs<Task>) -> Result<T>,
    ) -> Result<T> {
        self.captures.with(|captures| self.graphs.with(|graphs| action(captures, graphs)))
    }

    /// Adds a node to the capture of a stream.
    pub fn capture(&self, queue: &Queue, task: Task) -> Result {
        self.capturing(|captures, graphs| captures.add(graphs, queue.facts, task)).map(drop)
    }

    /// The one way that work enters a stream. Returns the point of its end, unless it was captured.
    pub fn enqueue(&self, queue: &Queue, command: Command) -> Result<Option<Point>> {
        if self.captures.if_any(|captures| captures.graph_of(queue.facts))?.is_some() {
            let refuse =
                |all: &mut Captures| all.refuse(|it| it == queue.facts, Status::STREAM_CAPTURE_UNSUPPORTED);
            Task::of(command).map_or_else(|| self.captures.with(refuse), |task| self.capture(queue, task))?;
            return Ok(None);
        }
        command.require_live_memory()?;
        let after = self.devices[queue.facts.device].unfinished(queue.facts.role.follows().as_slice())?;
        queue.submit(after, command).map(Some)
    }

    /// The same, where the caller need not know when it ends.
    pub fn give(&self, stream: Stream, command: Command) -> Result {
        self.enqueue(&*self.queue(stream)?, command).map(drop)
    }

    pub fn allocate(
        &self,
        device: &Device,
        size: usize,
        memory: Memory,
        pool: Option<Arc<PoolState>>,
    ) -> Result<usize> {
        if size == 0 {
            return Ok(0);
        }
        if pool.is_none() {
            self.captures.permit_unsafe_call()?;
        }
        let counted = if memory == Memory::Device { size } else { 0 };
        device.reserve(counted)?;
        let may_be_exported = memory == Memory::Device
            && pool.as_ref().is_none_or(|pool| matches!(pool.sharing, Sharing::Exportable { .. }));
        let storage = if may_be_exported { Storage::shareable(size) } else { Storage::private(size, memory) };
        let storage = storage.inspect_err(|_| device.release(counted))?;
        let address = storage.address();
        let origin = match pool {
            Some(pool) => Origin::Pooled(storage, pool),
            None => Origin::Allocated(storage),
        };
        self.allocations.insert(Allocation::new(address, size, memory, device.ordinal, origin))
    }

    /// Ends an allocation's life for the host. Its bytes stay until the result is dropped.
    pub fn retire(&self, allocation: Arc<Allocation>) -> Result<Retired> {
        self.allocations.retire(&allocation)?;
        if allocation.memory == Memory::Device && allocation.storage().is_some() {
            self.devices[allocation.device].release(allocation.size);
        }
        if let Origin::Pooled(_, pool) = &allocation.origin {
            pool.note_freed(allocation.size);
        }
        Ok(Retired(allocation))
    }

    pub fn free(&self, function: Function, allocation: Arc<Allocation>) -> Result {
        self.captures.permit_unsafe_call()?;
        self.wait_as_described(function, allocation.device)?;
        // That waited for one device. A gate's kernel on another may not have seen its release yet.
        if let (Memory::Pinned, Some(storage)) = (allocation.memory, allocation.storage()) {
            for other in self.devices.iter().filter(|device| device.ordinal != allocation.device) {
                if !other.unfinished(&Role::ALL)?.is_empty() {
                    storage.tolerate_late_use();
                }
            }
        }
        match allocation.graph_life() {
            Some(_) => GraphLife::end(&allocation).map(drop),
            None => self.retire(allocation).map(drop),
        }
    }
}
