//! Puts the simulated device beneath HIP. Its C++ is in `engine/simulated-device`.
//!
//! The device has the soname of ROCr, the library through which HIP reaches a GPU. Once a process has loaded it, the
//! loader gives it to HIP and looks for no other.

mod executor;
mod hsa_headers;

use std::ffi::{CString, c_char};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

pub use executor::Client;
pub use hsa_headers::HsaHeaders;

use super::OwnLibrary;
use super::library::SharedLibrary;
use crate::os::loader;
use crate::program::{Device, Runtime, Simulation};
use executor::Executor;

pub(super) const SONAME: &str = "libhsa-runtime64.so.1";
const SOURCES: &str = include_str!(concat!(env!("OUT_DIR"), "/simulated_device.txt"));
/// Each of these can hide a GPU from HIP.
const VISIBILITY_VARIABLES: [&str; 4] =
    ["ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"];

static IS_STARTED: AtomicBool = AtomicBool::new(false);

/// `Attachment` in `attachment.h`.
#[repr(C)]
struct Attachment {
    isas: *const c_char,
    started: extern "C" fn(),
    executor: Executor,
}

/// The headers are copied, because the folder above them may hold others that would hide the compiler's own.
pub fn device(headers: HsaHeaders) -> OwnLibrary {
    let mut files = OwnLibrary::unpack(SOURCES);
    files.extend(headers.0.into_iter().map(|(name, text)| (format!("hsa/{name}"), text)));
    let options = vec!["-O1".to_owned(), format!("-Wl,-soname,{SONAME}")];
    OwnLibrary { title: "simulated device".to_owned(), files, options }
}

/// Loads the device, if the runtime is simulated. It must come before HIP is opened, and starts nothing.
///
/// Without a client, no kernel may be launched.
pub fn attach(runtime: &Runtime, client: Option<Box<dyn Client>>) -> Result<(), String> {
    let Some(Simulation { architectures, device, .. }) = &runtime.simulation else { return Ok(()) };
    let path = device.as_deref().ok_or("the simulated device has not been built")?;
    attach_to(path, Some(architectures), client)
}

/// The device takes its GPUs from the environment.
pub fn attach_to_preloaded(client: Box<dyn Client>) -> Result<(), String> {
    attach_to(Path::new(SONAME), None, Some(client))
}

fn attach_to(
    device: &Path,
    architectures: Option<&[String]>,
    client: Option<Box<dyn Client>>,
) -> Result<(), String> {
    let device =
        SharedLibrary::open(device).map_err(|cause| format!("cannot open the simulated device: {cause}"))?;
    refuse_a_rival(&device)?;
    extern "C" fn started() {
        IS_STARTED.store(true, SeqCst);
    }
    let isas = architectures.map(|names| CString::new(names.join(",")).expect("the names were checked"));
    let isas = isas.map_or(std::ptr::null(), |isas| isas.into_raw().cast_const());
    let attachment = Box::leak(Box::new(Attachment { isas, started, executor: Executor::serving(client) }));
    // SAFETY: the signature is that of `attachment.cpp`, and nothing that it is given is ever freed.
    unsafe { device.function::<unsafe extern "C" fn(&Attachment)>("simulated_device_attach")?(attachment) };
    Ok(())
}

/// HIP would use a library that was there first, as a preloaded one is, and might then reach a real GPU.
fn refuse_a_rival(device: &SharedLibrary) -> Result<(), String> {
    const ENTRY: &str = "hsa_init";
    let by_soname = SharedLibrary::open(Path::new(SONAME)).ok().and_then(|first| first.address(ENTRY));
    let mut candidates = [loader::global_symbol(ENTRY), by_soname].into_iter().flatten();
    match candidates.find(|&address| Some(address) != device.address(ENTRY)) {
        None => Ok(()),
        Some(rival) => Err(format!(
            "HIP would use {} and not the simulated device, since this process loaded it first; \
             take it, or what needs it, out of LD_PRELOAD",
            loader::library_containing(rival).unwrap_or(SONAME.into()).display()
        )),
    }
}

/// Checks that the devices which HIP has listed are the simulated ones, and explains any that are missing.
pub(super) fn confirm(
    asked: &Simulation,
    hip: &Path,
    listed: Result<Vec<Device>, String>,
) -> Result<Vec<Device>, String> {
    let hip = hip.display();
    if !IS_STARTED.load(SeqCst) {
        return Err(format!(
            "{hip} did not start the simulated device; --simulate needs a HIP that uses a shared {SONAME}"
        ));
    }
    if let Some(name) = VISIBILITY_VARIABLES.iter().find(|name| std::env::var_os(name).is_some()) {
        return listed.map_err(|cause| format!("{cause}; {name} is set, and hides simulated GPUs too"));
    }
    // HIP leaves out a GPU whose architecture it does not know, and says nothing.
    let is_listed =
        |name: &str| listed.iter().flatten().any(|device| name.split(':').next() == Some(&device.arch));
    let Some(unknown) = asked.architectures.iter().find(|name| !is_listed(name)) else { return listed };
    let cause = listed.err().map(|cause| format!(" ({cause})")).unwrap_or_default();
    Err(format!(
        "{hip} lists no {unknown}{cause}; if it does not know that GPU, name another with --simulated-arch"
    ))
}
