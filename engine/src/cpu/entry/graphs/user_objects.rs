//! User objects: the program's references to one, and those of graphs.

use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex};

use crate::api::constants::{retain_flag, user_object_flag};
use crate::api::types::{Graph, HostFunction, Stream, UserObject};
use crate::api::{Backend, Status};
use crate::cpu::execution::Command;
use crate::cpu::result::{Result, require, require_flags};
use crate::cpu::state::{Destructor, Runtime, UserObjectState};
use crate::effects::Callback;

pub fn create(
    runtime: &Runtime,
    handle: &mut UserObject,
    data: usize,
    destructor: HostFunction,
    count: u32,
    flags: u32,
) -> Result {
    let has_flag = flags == user_object_flag::SYNC.value(Backend::Cpu);
    require(destructor.0 != 0 && count > 0 && has_flag, Status::INVALID_VALUE)?;
    let function = Callback::HostFunction(destructor);
    let object = Arc::new(Destructor(Command::CallHost { function, stream: Stream::DEFAULT, data }));
    let state = UserObjectState { object: Arc::downgrade(&object), held: Some((object, count.into())) };
    *handle = UserObject(runtime.user_objects.insert(Mutex::new(state))?);
    Ok(())
}

/// Changes the program's references by `count` times `sign`. The result keeps the object, so that its destructor runs
/// only once no lock is held.
fn change(runtime: &Runtime, handle: UserObject, count: u32, sign: i64) -> Result<Arc<Destructor>> {
    require((1..=i32::MAX as u32).contains(&count), Status::INVALID_VALUE)?;
    let state = runtime.user_objects.get(handle.0).or(Err(Status::INVALID_VALUE))?;
    let mut state = state.lock()?;
    let object = state.object.upgrade().ok_or(Status::INVALID_VALUE)?;
    let before = state.held.as_ref().map_or(0, |&(_, count)| count);
    let after = before.checked_add_signed(sign * i64::from(count)).ok_or(Status::INVALID_VALUE)?;
    state.held = (after > 0).then(|| (Arc::clone(&object), after));
    Ok(object)
}

pub fn retain(runtime: &Runtime, handle: UserObject, count: u32) -> Result {
    change(runtime, handle, count, 1).map(drop)
}

pub fn release(runtime: &Runtime, handle: UserObject, count: u32) -> Result {
    change(runtime, handle, count, -1).map(drop)
}

pub fn retain_for_graph(
    runtime: &Runtime,
    graph: Graph,
    handle: UserObject,
    count: u32,
    flags: u32,
) -> Result {
    require_flags(flags, retain_flag::ALL)?;
    runtime.graphs.with(|graphs| graphs.get(graph.0).map(drop))?;
    let object = change(runtime, handle, count, if flags == 0 { 0 } else { -1 })?;
    runtime.graphs.with(|graphs| {
        graphs.get_mut(graph.0)?.owned.entry(handle.0).or_insert((object.clone(), 0)).1 += u64::from(count);
        Ok(())
    })
}

/// CUDA does not refuse more than the graph has. Here the rest is ignored.
pub fn release_for_graph(runtime: &Runtime, graph: Graph, handle: UserObject, count: u32) -> Result {
    let _kept = change(runtime, handle, count, 0)?;
    runtime.graphs.with(|graphs| {
        if let Entry::Occupied(mut owned) = graphs.get_mut(graph.0)?.owned.entry(handle.0) {
            match owned.get().1.saturating_sub(count.into()) {
                0 => drop(owned.remove()),
                rest => owned.get_mut().1 = rest,
            }
        }
        Ok(())
    })
}
