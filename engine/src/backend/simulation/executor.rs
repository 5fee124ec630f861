//! Runs the simulated device's kernels: each code object's twin, on `cpu`'s executor.

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char};
use std::sync::{Arc, OnceLock};

use crate::api::Status;
use crate::api::structs::Dim3;
use crate::backend::code_object;
use crate::cpu::{Code, Image, Launch, Watch};
use crate::os;
use crate::program::{HostCode, Twin};

/// The process whose kernels run. The device's threads call it.
pub trait Client: Send + Sync {
    fn twins(&self) -> Vec<Twin>;
    /// A kernel has no host code, and its launch does nothing. The text names it, and says why.
    fn binary_kernel(&self, text: String);
    /// The engine or the machine kept a launch from running.
    fn error(&self, text: String);
    /// A kernel stopped its queue. HIP hears of that next.
    fn trapped(&self, text: String);
}

static CLIENT: OnceLock<Box<dyn Client>> = OnceLock::new();

/// `Executor` in `attachment.h`.
#[repr(C)]
pub(super) struct Executor {
    load: unsafe extern "C" fn(*const u8, usize) -> Box<Module>,
    unload: extern "C" fn(Box<Module>),
    variable: unsafe extern "C" fn(&Module, *const c_char, usize) -> usize,
    can_run: unsafe extern "C" fn(&Module, *const c_char) -> bool,
    refuse: unsafe extern "C" fn(&Module, *const c_char),
    run: unsafe extern "C" fn(&Module, *const c_char, &Dispatch) -> bool,
}

impl Executor {
    pub fn serving(client: Option<Box<dyn Client>>) -> Self {
        if let Some(client) = client {
            CLIENT.get_or_init(|| client);
            os::flush_c_output_by_line();
        }
        Self { load, unload, variable, can_run, refuse, run }
    }
}

/// `Dispatch` in `attachment.h`.
#[repr(C)]
struct Dispatch {
    grid: Dim3,
    block: Dim3,
    arguments: *const u8,
    is_cooperative: bool,
}

/// One load of a code object.
enum Module {
    /// Its kernels are listed by their symbols in the code object.
    Loaded {
        image: Arc<Image>,
        kernels: HashMap<CString, Code>,
    },
    /// With the reason.
    Binary(String),
    Failed(String),
}

impl Module {
    fn kernel(&self, symbol: &CStr) -> Option<&Code> {
        let Self::Loaded { kernels, .. } = self else { return None };
        kernels.get(symbol)
    }

    fn of(code_object: &[u8]) -> Self {
        let (hash, twins) = (Twin::hash_of(code_object), CLIENT.get().map(|client| client.twins()));
        let matching = twins.into_iter().flatten().filter(|twin| twin.code_object == hash);
        // Two sources can give one code object, and only one of them compile for the host.
        match matching.map(|twin| twin.host_code).min_by_key(Result::is_err) {
            None => Self::Binary("this case has no source for it".to_owned()),
            Some(Err(reason)) => Self::Binary(reason),
            Some(Ok(code)) => Self::load(&code).unwrap_or_else(|cause| {
                Self::Failed(format!("cannot load its host code from {}: {cause}", code.path.display()))
            }),
        }
    }

    fn load(HostCode { path, entries }: &HostCode) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let image = Image::load(&bytes).map_err(describe)?;
        let kernels = entries.iter().filter_map(|(symbol, entry)| {
            Some((CString::new(symbol.as_str()).ok()?, image.find(&CString::new(entry.as_str()).ok()?)?))
        });
        Ok(Self::Loaded { kernels: kernels.collect(), image })
    }
}

fn client() -> &'static dyn Client {
    &**CLIENT.get().expect("only a client uses kernels")
}

fn about(kernel: &CStr, what: &str) -> String {
    let symbol = kernel.to_string_lossy();
    format!("the kernel `{}` {what}", code_object::name_of(&symbol).as_deref().unwrap_or(&symbol))
}

fn describe(status: Status) -> String {
    status.name(crate::api::Backend::Cpu)
}

unsafe extern "C" fn load(code_object: *const u8, size: usize) -> Box<Module> {
    // SAFETY: the device has just read these bytes.
    Box::new(Module::of(unsafe { std::slice::from_raw_parts(code_object, size) }))
}

extern "C" fn unload(module: Box<Module>) {
    drop(module);
}

unsafe extern "C" fn variable(module: &Module, symbol: *const c_char, size: usize) -> usize {
    let Module::Loaded { image, .. } = module else { return 0 };
    // SAFETY: the device gives a C string.
    let symbol = unsafe { CStr::from_ptr(symbol) };
    match image.global(symbol) {
        Some(place) if place.len() == size => return place.start,
        Some(place) => client().error(format!(
            "the variable `{}` has {size} bytes for AMD and {} for the host, so the simulated device cannot share it",
            symbol.to_string_lossy(),
            place.len()
        )),
        // The host's code does not use it.
        None => {}
    }
    0
}

unsafe extern "C" fn can_run(module: &Module, symbol: *const c_char) -> bool {
    // SAFETY: the device gives a C string.
    module.kernel(unsafe { CStr::from_ptr(symbol) }).is_some()
}

unsafe extern "C" fn refuse(module: &Module, symbol: *const c_char) {
    // SAFETY: the device gives a C string.
    let symbol = unsafe { CStr::from_ptr(symbol) };
    let reason = match module {
        Module::Failed(cause) => return client().error(about(symbol, &format!("cannot run: {cause}"))),
        Module::Binary(reason) => reason,
        Module::Loaded { .. } => "no `entry` names it, so it was not built for the host",
    };
    let what = format!("exists only as AMD machine code, which the simulated device cannot run: {reason}");
    client().binary_kernel(about(symbol, &what));
}

unsafe extern "C" fn run(module: &Module, symbol: *const c_char, dispatch: &Dispatch) -> bool {
    // SAFETY: the device gives a C string.
    let symbol = unsafe { CStr::from_ptr(symbol) };
    let code = module.kernel(symbol).expect("the device has asked whether it can run");
    // SAFETY: HIP has laid out the arguments of this very kernel.
    let ending = match unsafe { launch(code, dispatch) } {
        Ok(()) => return true,
        Err(Status::ASSERT) => "failed an assertion",
        Err(Status::LAUNCH_FAILURE) => "trapped",
        Err(status) => {
            client().error(about(symbol, &format!("cannot run on the host: {}", describe(status))));
            return true;
        }
    };
    client().trapped(about(symbol, ending));
    false
}

/// # Safety
/// The dispatch must hold arguments for each of the code's parameters.
unsafe fn launch(code: &Code, dispatch: &Dispatch) -> Result<(), Status> {
    let &Dispatch { grid, block, arguments, is_cooperative } = dispatch;
    // A kernel without parameters may have no block.
    let arguments = match code.entry().argument_bytes() {
        0 => &[][..],
        // SAFETY: the caller promises it, and AMD's layout is the host's.
        bytes => unsafe { std::slice::from_raw_parts(arguments, bytes) },
    };
    let launch = Launch {
        code: code.clone(),
        named: 0,
        shared: 0,
        grid,
        block,
        arguments: arguments.into(),
        is_cooperative,
    };
    // HIP's buffers have no guards, but a crash still names the kernel.
    Watch::of(&launch).run(&launch)
}
