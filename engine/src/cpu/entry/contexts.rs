//! Creating and ending contexts, and the settings that each keeps.

use std::sync::atomic::Ordering::Relaxed;

use super::devices;
use crate::api::constants::{cache_config, device_flag, shared_memory_config};
use crate::api::types::{Context, Handle, HandleKind};
use crate::api::{Backend, Status, Type};
use crate::cpu::result::{Result, require, require_one_of};
use crate::cpu::state::{Made, Runtime};
use crate::effects::{self, Call, Effect};

const MAP_HOST: u32 = device_flag::MAP_HOST.value(Backend::Cpu);

/// They have no effect: a wait always spins briefly and then sleeps.
fn check_flags(flags: u32) -> Result {
    const RESIZE_LOCAL_MEMORY: u32 = 0x10;
    require_one_of(flags & !(MAP_HOST | RESIZE_LOCAL_MEMORY), device_flag::ALL, Status::INVALID_VALUE)
}

pub fn create(runtime: &Runtime, context: &mut Context, flags: u32, device: i32) -> Result {
    let device = runtime.device(device)?.ordinal;
    check_flags(flags)?;
    *context = runtime.contexts.create(device, flags)?;
    Ok(())
}

pub fn push(runtime: &Runtime, context: Context) -> Result {
    require(context.0 != 0, Status::INVALID_VALUE)?;
    runtime.contexts.push(context)
}

pub fn pop(runtime: &Runtime, popped: Option<&mut Context>) -> Result {
    let top = runtime.contexts.pop()?;
    if let Some(popped) = popped {
        *popped = top;
    }
    Ok(())
}

/// After any call that has succeeded.
pub fn note_made(runtime: &Runtime, call: Call) -> Result {
    let Some(context) = runtime.contexts.created_current() else { return Ok(()) };
    let output = match effects::effect(call) {
        Effect::Allocate { buffer, .. } => buffer.output,
        // The struct starts with its pointer.
        Effect::AllocateIn3d { memory, .. } => memory,
        Effect::Create { handle }
        | Effect::CreateStream { stream: handle, .. }
        | Effect::CreateEvent { event: handle, .. } => handle,
        _ => return Ok(()),
    };
    let value = call.pointees.read(output.address as u64).unwrap_or_default();
    context.made.lock()?.push(match call.function.description().parameters[output.position].kind.output() {
        Some(Type::Handle(kind @ (HandleKind::Stream | HandleKind::Event | HandleKind::Module))) => {
            Made::Handle(Handle { kind, value })
        }
        Some(Type::Buffer(..) | Type::Pitched(_)) => {
            if let Some(allocation) = runtime.allocations.holding(value)? {
                allocation.notes.context.get_or_init(|| runtime.contexts.current());
            }
            Made::Buffer(value)
        }
        _ => return Ok(()),
    });
    Ok(())
}

/// What has been destroyed or freed before is refused, which does not matter here.
pub fn destroy(runtime: &Runtime, context: Context, destroy_handle: impl Fn(Handle) -> Result) -> Result {
    require(context.0 != 0, Status::INVALID_VALUE)?;
    runtime.devices[runtime.contexts.get(context)?.device].synchronize()?;
    for made in runtime.contexts.destroy(context)? {
        _ = match made {
            Made::Handle(handle) => destroy_handle(handle),
            Made::Buffer(address) => {
                runtime.allocations.starting_at(address).and_then(|it| runtime.retire(it)).map(drop)
            }
        };
    }
    Ok(())
}

pub fn current(runtime: &Runtime, context: &mut Context) -> Result {
    *context = runtime.contexts.current();
    Ok(())
}

pub fn flags(runtime: &Runtime, flags: &mut u32) -> Result {
    *flags = runtime.contexts.working()?.flags.load(Relaxed);
    Ok(())
}

/// With unified addressing, host memory is always mapped.
pub fn device_flags(runtime: &Runtime, given: &mut u32) -> Result {
    flags(runtime, given).map(|()| *given |= MAP_HOST)
}

pub fn set_device_flags(runtime: &Runtime, flags: u32) -> Result {
    set_primary_flags(runtime, runtime.current_device().ordinal as i32, flags)
}

pub fn api_version(runtime: &Runtime, context: Context, version: &mut u32) -> Result {
    /// That of the last change to what a context is.
    const VERSION: u32 = 3020;
    runtime.contexts.get(if context.0 == 0 { runtime.contexts.current() } else { context })?;
    *version = VERSION;
    Ok(())
}

pub fn cache_config(runtime: &Runtime, config: &mut i32) -> Result {
    *config = runtime.contexts.working()?.cache_config.load(Relaxed);
    Ok(())
}

pub fn set_cache_config(runtime: &Runtime, config: i32) -> Result {
    require_one_of(config as u32, cache_config::ALL, Status::INVALID_VALUE)?;
    runtime.contexts.working()?.cache_config.store(config, Relaxed);
    Ok(())
}

/// As on any GPU of today, it cannot be changed.
pub fn bank_size(_: &Runtime, config: &mut i32) -> Result {
    *config = shared_memory_config::FOUR_BYTE.value(Backend::Cpu) as i32;
    Ok(())
}

pub fn set_bank_size(_: &Runtime, config: i32) -> Result {
    require_one_of(config as u32, shared_memory_config::ALL, Status::INVALID_VALUE)
}

pub fn enable_peer(runtime: &Runtime, peer: Context, flags: u32) -> Result {
    devices::enable_peer(runtime, runtime.contexts.get(peer)?.device as i32, flags)
}

pub fn disable_peer(runtime: &Runtime, peer: Context) -> Result {
    devices::disable_peer(runtime, runtime.contexts.get(peer)?.device as i32)
}

pub fn primary_state(runtime: &Runtime, device: i32, flags: &mut u32, is_active: &mut i32) -> Result {
    let device = runtime.device(device)?.ordinal;
    *flags = runtime.contexts.primary(device)?.flags.load(Relaxed);
    *is_active = runtime.contexts.is_primary_active(device)?.into();
    Ok(())
}

pub fn set_primary_flags(runtime: &Runtime, device: i32, flags: u32) -> Result {
    let context = runtime.contexts.primary(runtime.device(device)?.ordinal)?;
    check_flags(flags).map(|()| context.flags.store(flags, Relaxed))
}

pub fn retain_primary(runtime: &Runtime, context: &mut Context, device: i32) -> Result {
    *context = runtime.contexts.retain_primary(runtime.device(device)?.ordinal)?;
    Ok(())
}

pub fn release_primary(runtime: &Runtime, device: i32) -> Result {
    let device = runtime.device(device)?.ordinal;
    if runtime.contexts.release_primary(device)? { devices::reset(runtime, device) } else { Ok(()) }
}

pub fn reset_primary(runtime: &Runtime, device: i32) -> Result {
    devices::reset(runtime, runtime.device(device)?.ordinal)
}
