//! What a loaded module holds: its globals, and its kernels' attributes.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::allocations::{Allocation, Memory, Origin};
use super::boundary::{Result, provide, require};
use super::devices::{MAX_SHARED_BYTES, MAX_THREADS_PER_BLOCK};
use super::image::Code;
use super::modules::{KernelState, registered_kernel};
use super::runtime::Runtime;
use crate::api::constants::function_attribute;
use crate::api::types::{Kernel, Module, Out};
use crate::api::{Backend, Status};

provide! {
    ModuleGetGlobal => get_global(pointer: Out<*mut c_void>, size: Out<usize>, module: Module, symbol: *const c_char);
    GetFuncBySymbol => look_up(kernel: Out<Kernel>, host_stub: *const c_void);
    FuncGetAttribute => get_attribute(value: Out<i32>, attribute: i32, kernel: Kernel);
    ModuleFuncSetAttribute => set_on_loaded(kernel: *const c_void, attribute: i32, value: i32);
    FuncSetAttribute => set_on_registered(host_stub: *const c_void, attribute: i32, value: i32);
}

const MAX_THREADS: i32 = function_attribute::MAX_THREADS_PER_BLOCK.value(Backend::Cpu) as i32;
const SHARED: i32 = function_attribute::SHARED_BYTES.value(Backend::Cpu) as i32;
const REGISTERS: i32 = function_attribute::REGISTERS.value(Backend::Cpu) as i32;
const DYNAMIC_SHARED: i32 = function_attribute::MAX_DYNAMIC_SHARED_BYTES.value(Backend::Cpu) as i32;
const CARVEOUT: i32 = function_attribute::PREFERRED_SHARED_CARVEOUT.value(Backend::Cpu) as i32;

fn get_global(
    runtime: &Runtime,
    pointer: &mut *mut c_void,
    size: &mut usize,
    module: Module,
    symbol: &CStr,
) -> Result {
    let module = runtime.modules.get(module.0)?;
    let bytes = module.image.global(symbol).ok_or(Status::NOT_FOUND)?;
    *size = bytes.len();
    *pointer = runtime.allocations.insert(Allocation {
        address: bytes.start,
        size: bytes.len(),
        memory: Memory::Device,
        device: module.device,
        origin: Origin::Global(Arc::clone(&module.image)),
    })?;
    Ok(())
}

fn look_up(runtime: &Runtime, kernel: &mut Kernel, host_stub: *const c_void) -> Result {
    let device = runtime.current_device().ordinal;
    let code = registered_kernel(host_stub, device)?;
    let handle = code
        .entry()
        .handle
        .get_or_init(|| runtime.kernels.insert(KernelState { code: code.clone(), device }));
    *kernel = Kernel((*handle)?);
    Ok(())
}

fn get_attribute(runtime: &Runtime, value: &mut i32, attribute: i32, kernel: Kernel) -> Result {
    let kernel = runtime.kernels.get(kernel.0)?;
    *value = match attribute {
        MAX_THREADS => MAX_THREADS_PER_BLOCK as i32,
        DYNAMIC_SHARED => kernel.code.entry().max_dynamic_shared.load(Relaxed),
        CARVEOUT => kernel.code.entry().carveout.load(Relaxed),
        // These are what a GPU's compiler gave the kernel.
        SHARED..=REGISTERS => return Err(Status::NOT_SUPPORTED),
        _ => return Err(Status::INVALID_VALUE),
    };
    Ok(())
}

fn set_attribute(code: &Code, attribute: i32, value: i32) -> Result {
    let (setting, range) = match attribute {
        DYNAMIC_SHARED => (&code.entry().max_dynamic_shared, 0..=MAX_SHARED_BYTES as i32),
        CARVEOUT => (&code.entry().carveout, -1..=100),
        _ => return Err(Status::INVALID_VALUE),
    };
    require(range.contains(&value), Status::INVALID_VALUE).map(|()| setting.store(value, Relaxed))
}

fn set_on_loaded(runtime: &Runtime, kernel: *const c_void, attribute: i32, value: i32) -> Result {
    set_attribute(&runtime.kernels.get(kernel as usize)?.code, attribute, value)
}

fn set_on_registered(runtime: &Runtime, host_stub: *const c_void, attribute: i32, value: i32) -> Result {
    set_attribute(&registered_kernel(host_stub, runtime.current_device().ordinal)?, attribute, value)
}
