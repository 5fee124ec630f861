//! The fat binaries and kernels that a compiler would register. That comes before the runtime exists, so these tables
//! stand apart from it.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, RwLock};

use super::handles::Handles;
use crate::api::Status;
use crate::api::types::{FatBinary, HostStub};
use crate::cpu::admission;
use crate::cpu::kernels::{Code, Image};
use crate::cpu::result::Result;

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
pub fn kernel(host_stub: HostStub, device: usize) -> Result<Code> {
    let stubs = STUBS.read()?;
    let stub = stubs.get(&host_stub.0).filter(|(binary, _)| binary.registered.load(Relaxed));
    let (binary, symbol) = stub.ok_or(Status::INVALID_DEVICE_FUNCTION)?;
    // SAFETY: whoever registered the image promised its bytes until now.
    let load = || unsafe { Image::load_unsized(binary.address) };
    let image = binary.loads[device].get_or_init(load).as_ref().map_err(|status| *status)?;
    image.find(symbol).ok_or(Status::INVALID_DEVICE_FUNCTION)
}

/// # Safety
/// As for [`Image::load_unsized`], for as long as it is registered.
pub unsafe fn add_binary(address: usize) -> Result<FatBinary> {
    let loads = vec![OnceLock::new(); admission::device_count()];
    BINARIES.insert(Binary { address, loads, registered: true.into() }).map(FatBinary)
}

pub fn add_kernel(binary: FatBinary, host_stub: HostStub, symbol: &CStr) -> Result {
    STUBS.write()?.insert(host_stub.0, (BINARIES.get(binary.0)?, symbol.to_owned()));
    Ok(())
}

/// This runs at exit, when a stream's thread may be dead. So it waits for no work, and it leaves the code
/// loaded: unloading takes locks that such a thread could hold.
pub fn remove_binary(binary: FatBinary) -> Result {
    BINARIES.get(binary.0).map(|binary| binary.registered.store(false, Relaxed))
}
