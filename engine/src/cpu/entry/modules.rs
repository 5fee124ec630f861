//! Modules and registered kernels, with their variables and attributes.

use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crate::api::constants::function_attribute;
use crate::api::types::{FatBinary, FatBinaryWrapper, HostStub, Kernel, List, Module, Text};
use crate::api::{Backend, Function, Memory, Status};
use crate::cpu::kernels::{Code, Image};
use crate::cpu::limits::{MAX_SHARED_BYTES, MAX_THREADS_PER_BLOCK};
use crate::cpu::memory::{Allocation, Origin};
use crate::cpu::result::{Result, refusal_of, require, unmodelled};
use crate::cpu::state::{KernelState, ModuleState, Runtime, registered};

const MAX_THREADS: i32 = function_attribute::MAX_THREADS_PER_BLOCK.value(Backend::Cpu) as i32;
const SHARED: i32 = function_attribute::SHARED_BYTES.value(Backend::Cpu) as i32;
const REGISTERS: i32 = function_attribute::REGISTERS.value(Backend::Cpu) as i32;
const DYNAMIC_SHARED: i32 = function_attribute::MAX_DYNAMIC_SHARED_BYTES.value(Backend::Cpu) as i32;
const CARVEOUT: i32 = function_attribute::PREFERRED_SHARED_CARVEOUT.value(Backend::Cpu) as i32;

pub fn load_file(runtime: &Runtime, module: &mut Module, path: &CStr) -> Result {
    let bytes = path.to_str().ok().and_then(|path| std::fs::read(path).ok()).ok_or(Status::FILE_NOT_FOUND)?;
    add_module(runtime, Function::ModuleLoad, module, Image::load(&bytes)?)
}

/// # Safety
/// As for [`Image::load_unsized`], or null.
pub unsafe fn load_data(runtime: &Runtime, module: &mut Module, image: usize) -> Result {
    require(image != 0, Status::INVALID_VALUE)?;
    // SAFETY: the caller's promise is the same.
    add_module(runtime, Function::ModuleLoadData, module, unsafe { Image::load_unsized(image) }?)
}

/// # Safety
/// As for [`load_data`].
pub unsafe fn load_data_with(
    runtime: &Runtime,
    module: &mut Module,
    image: usize,
    count: u32,
    _options: List<i32>,
    _values: List<usize>,
) -> Result {
    if count > 0 {
        return Err(unmodelled("the options of a compiler"));
    }
    // SAFETY: the caller's promise is the same.
    unsafe { load_data(runtime, module, image) }
}

fn add_module(runtime: &Runtime, function: Function, module: &mut Module, image: Arc<Image>) -> Result {
    let device = runtime.current_device();
    runtime.wait_as_described(function, device.ordinal)?;
    let state = ModuleState { image, device: device.ordinal, kernels: Mutex::default() };
    *module = Module(runtime.modules.insert(state)?);
    Ok(())
}

pub fn unload(runtime: &Runtime, function: Function, handle: usize) -> Result {
    let module = runtime.modules.remove(handle)?;
    for kernel in std::mem::take(&mut *module.kernels.lock()?).into_values() {
        runtime.kernels.remove(kernel)?;
    }
    runtime.wait_as_described(function, module.device)?;
    let is_its_global =
        |origin: &Origin| matches!(origin, Origin::Global(image) if Arc::ptr_eq(image, &module.image));
    let globals = runtime.allocations.live(|allocation| is_its_global(&allocation.origin))?;
    globals.into_iter().try_for_each(|global| runtime.retire(global).map(drop))
}

pub fn function(runtime: &Runtime, kernel: &mut Kernel, handle: Module, symbol: &CStr) -> Result {
    let module = runtime.modules.get(handle.0)?;
    let code = module.image.find(symbol).ok_or(Status::NOT_FOUND)?;
    let mut kernels = module.kernels.lock()?;
    // An unload that got the lock first would never remove a new handle.
    runtime.modules.get(handle.0)?;
    let index = code.index;
    *kernel = Kernel(match kernels.get(&index) {
        Some(&known) => known,
        None => runtime.kernels.insert(KernelState { code, device: module.device })?,
    });
    kernels.insert(index, kernel.0);
    Ok(())
}

pub fn global(
    runtime: &Runtime,
    pointer: &mut usize,
    size: &mut usize,
    module: Module,
    symbol: &CStr,
) -> Result {
    let module = runtime.modules.get(module.0)?;
    let bytes = module.image.global(symbol).ok_or(Status::NOT_FOUND)?;
    *size = bytes.len();
    let origin = Origin::Global(Arc::clone(&module.image));
    *pointer = runtime.allocations.insert(Allocation::new(
        bytes.start,
        bytes.len(),
        Memory::Device,
        module.device,
        origin,
    ))?;
    Ok(())
}

pub fn registered_function(runtime: &Runtime, kernel: &mut Kernel, host_stub: HostStub) -> Result {
    let device = runtime.current_device().ordinal;
    let code = registered::kernel(host_stub, device)?;
    let mut handle = code.entry().handle.lock()?;
    // A reset takes the handle away, and the kernel stays registered.
    if runtime.kernels.get(*handle).is_err() {
        *handle = runtime.kernels.insert(KernelState { code: code.clone(), device })?;
    }
    *kernel = Kernel(*handle);
    Ok(())
}

pub fn attribute(runtime: &Runtime, value: &mut i32, attribute: i32, kernel: Kernel) -> Result {
    let kernel = runtime.kernels.get(kernel.0)?;
    *value = match attribute {
        MAX_THREADS => MAX_THREADS_PER_BLOCK as i32,
        DYNAMIC_SHARED => kernel.code.entry().max_dynamic_shared.load(Relaxed),
        CARVEOUT => kernel.code.entry().carveout.load(Relaxed),

        SHARED..=REGISTERS => return Err(unmodelled("what a GPU's compiler gives a kernel")),
        _ => return Err(refusal_of(&function_attribute::TYPE, attribute, Status::INVALID_VALUE)),
    };
    Ok(())
}

fn set_attribute(code: &Code, attribute: i32, value: i32) -> Result {
    let (setting, range) = match attribute {
        // A stand-in does not know what its GPU would take.
        _ if code.entry().is_a_stand_in() => return Ok(()),
        DYNAMIC_SHARED => (&code.entry().max_dynamic_shared, 0..=MAX_SHARED_BYTES as i32),
        CARVEOUT => (&code.entry().carveout, -1..=100),
        _ => return Err(Status::INVALID_VALUE),
    };
    require(range.contains(&value), Status::INVALID_VALUE).map(|()| setting.store(value, Relaxed))
}

pub fn set_on_loaded(runtime: &Runtime, kernel: Kernel, attribute: i32, value: i32) -> Result {
    set_attribute(&runtime.kernels.get(kernel.0)?.code, attribute, value)
}

pub fn set_on_registered(runtime: &Runtime, host_stub: HostStub, attribute: i32, value: i32) -> Result {
    set_attribute(&registered::kernel(host_stub, runtime.current_device().ordinal)?, attribute, value)
}

/// # Safety
/// `wrapper` must be null, or the address of one whose image lasts for as long as it is registered.
pub unsafe fn register_binary(wrapper: usize) -> Result<FatBinary> {
    // SAFETY: the caller promises both.
    unsafe {
        let wrapper =
            (wrapper as *const FatBinaryWrapper).as_ref().filter(|wrapper| !wrapper.image.is_null());
        registered::add_binary(wrapper.ok_or(Status::INVALID_IMAGE)?.image as usize)
    }
}

pub fn register_function(
    binary: FatBinary,
    host_stub: HostStub,
    _device_function: Text,
    symbol: &CStr,
) -> Result {
    registered::add_kernel(binary, host_stub, symbol)
}

pub fn end_registration() -> Result {
    Ok(())
}
