//! Modules, and the fat binaries that a compiler would register.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use super::allocations::Origin;
use super::boundary::{Accept, Result, contain, provide, require};
use super::handles::Handles;
use super::image::{Code, Image};
use super::runtime::{self, Runtime};
use crate::api::Status;
use crate::api::types::{FatBinary, FatBinaryWrapper, Kernel, Module, Out};

provide! {
    ModuleLoad => load_file(module: Out<Module>, path: *const c_char);
    ModuleLoadData => load_data(module: Out<Module>, image: *const c_void);
    ModuleUnload => unload(module: Module);
    ModuleGetFunction => get_function(kernel: Out<Kernel>, module: Module, symbol: *const c_char);
    @raw {
        RegisterFatBinary => register_binary;
        RegisterFunction => register_function;
        RegisterFatBinaryEnd => end_registration;
        UnregisterFatBinary => unregister_binary;
    }
}

pub struct ModuleState {
    pub image: Arc<Image>,
    pub device: usize,
    /// The handle of each kernel that has been looked up, by its index in the image.
    kernels: Mutex<BTreeMap<usize, usize>>,
}

pub struct KernelState {
    pub code: Code,
    pub device: usize,
}

fn load_file(runtime: &Runtime, module: &mut Module, path: &CStr) -> Result {
    let bytes = path.to_str().ok().and_then(|path| std::fs::read(path).ok()).ok_or(Status::FILE_NOT_FOUND)?;
    add_module(runtime, module, Image::load(&bytes)?)
}

/// # Safety
/// As for [`Image::load_unsized`], or null.
unsafe fn load_data(runtime: &Runtime, module: &mut Module, image: *const c_void) -> Result {
    require(!image.is_null(), Status::INVALID_VALUE)?;
    // SAFETY: the caller's promise is the same.
    add_module(runtime, module, unsafe { Image::load_unsized(image) }?)
}

/// Loading and unloading both wait for the device, as on CUDA.
fn add_module(runtime: &Runtime, module: &mut Module, image: Arc<Image>) -> Result {
    let device = runtime.current_device();
    device.synchronize()?;
    let state = ModuleState { image, device: device.ordinal, kernels: Mutex::default() };
    *module = Module(runtime.modules.insert(state)?);
    Ok(())
}

fn unload(runtime: &Runtime, module: Module) -> Result {
    let module = runtime.modules.remove(module.0)?;
    for kernel in std::mem::take(&mut *module.kernels.lock()?).into_values() {
        runtime.kernels.remove(kernel)?;
    }
    runtime.devices[module.device].synchronize()?;
    let is_its_global =
        |origin: &Origin| matches!(origin, Origin::Global(image) if Arc::ptr_eq(image, &module.image));
    let globals = runtime.allocations.live(|allocation| is_its_global(&allocation.origin))?;
    globals.into_iter().try_for_each(|global| runtime.retire(global).map(drop))
}

fn get_function(runtime: &Runtime, kernel: &mut Kernel, handle: Module, symbol: &CStr) -> Result {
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

// Registration comes before the runtime exists, so its tables stand apart.
static BINARIES: Handles<Binary> = Handles::new();
static STUBS: RwLock<BTreeMap<usize, (Arc<Binary>, CString)>> = RwLock::new(BTreeMap::new());

struct Binary {
    /// Of the image, which its owner keeps for as long as it is registered.
    address: usize,
    /// One for each device, made at its first launch there.
    loads: Vec<OnceLock<Result<Arc<Image>>>>,
    registered: AtomicBool,
}

/// The kernel that was registered for a host stub.
pub fn registered_kernel(host_stub: *const c_void, device: usize) -> Result<Code> {
    let stubs = STUBS.read()?;
    let stub = stubs.get(&(host_stub as usize)).filter(|(binary, _)| binary.registered.load(Relaxed));
    let (binary, symbol) = stub.ok_or(Status::INVALID_DEVICE_FUNCTION)?;
    // SAFETY: whoever registered the image promised its bytes until now.
    let load = || unsafe { Image::load_unsized(binary.address as *const c_void) };
    let image = binary.loads[device].get_or_init(load).as_ref().map_err(|status| *status)?;
    image.find(symbol).ok_or(Status::INVALID_DEVICE_FUNCTION)
}

/// Registration has no status. What goes wrong in it shows at the launch.
fn register<T: Default>(body: impl FnOnce() -> Result<T>) -> T {
    if runtime::forked_after_init() { T::default() } else { contain(body).unwrap_or_default() }
}

unsafe extern "C" fn register_binary(wrapper: *const c_void) -> FatBinary {
    FatBinary(register(|| {
        // SAFETY: the row promises a wrapper, or null.
        let wrapper = unsafe { wrapper.cast::<FatBinaryWrapper>().as_ref() };
        let wrapper = wrapper.filter(|wrapper| !wrapper.image.is_null()).ok_or(Status::INVALID_IMAGE)?;
        let loads = vec![OnceLock::new(); runtime::device_count()];
        BINARIES.insert(Binary { address: wrapper.image as usize, loads, registered: true.into() })
    }))
}

unsafe extern "C" fn register_function(
    binary: FatBinary,
    host_stub: *const c_void,
    _device_function: *const c_char,
    symbol: *const c_char,
    _thread_limit: i32,
    _thread_index: *mut c_void,
    _block_index: *mut c_void,
    _block: *mut c_void,
    _grid: *mut c_void,
    _warp_size: *mut c_void,
) {
    register(|| {
        // SAFETY: the row promises text, or null.
        let symbol: &CStr = unsafe { Accept::accept(symbol) }?;
        STUBS.write()?.insert(host_stub as usize, (BINARIES.get(binary.0)?, symbol.to_owned()));
        Ok(())
    });
}

extern "C" fn end_registration(_: FatBinary) {}

/// This runs at exit, when a stream's thread may be dead. So it waits for no work, and it leaves the code
/// loaded: unloading takes locks that such a thread could hold.
extern "C" fn unregister_binary(binary: FatBinary) {
    register(|| BINARIES.get(binary.0).map(|binary| binary.registered.store(false, Relaxed)));
}
