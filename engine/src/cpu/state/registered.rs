//! The fat binaries, kernels and variables that a compiler would register. That comes before the runtime exists, so
//! these tables stand apart from it.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, RwLock};

use super::handles::Handles;
use crate::api::Status;
use crate::api::types::{DeviceSymbol, FatBinary, HostStub};
use crate::cpu::admission;
use crate::cpu::kernels::{Code, Image};
use crate::cpu::result::Result;

static BINARIES: Handles<Binary> = Handles::new();
static STUBS: Names = RwLock::new(BTreeMap::new());
static VARIABLES: Names = RwLock::new(BTreeMap::new());

/// For each registered host address, the binary and the name that it stands for.
type Names = RwLock<BTreeMap<usize, (Arc<Binary>, CString)>>;

struct Binary {
    /// Of the image, which its owner keeps for as long as it is registered.
    address: usize,
    /// One for each device, made at its first launch there.
    loads: Vec<OnceLock<Result<Arc<Image>>>>,
    registered: AtomicBool,
}

impl Binary {
    fn loaded_on(&self, device: usize) -> Result<Arc<Image>> {
        // SAFETY: whoever registered the image promised its bytes until now.
        self.loads[device].get_or_init(|| unsafe { Image::load_unsized(self.address) }).clone()
    }
}

/// The kernel that was registered for a host stub.
pub fn kernel(host_stub: HostStub, device: usize) -> Result<Code> {
    let stubs = STUBS.read()?;
    let stub = stubs.get(&host_stub.0).filter(|(binary, _)| binary.registered.load(Relaxed));
    let (binary, symbol) = stub.ok_or(Status::INVALID_DEVICE_FUNCTION)?;
    binary.loaded_on(device)?.find(symbol).ok_or(Status::INVALID_DEVICE_FUNCTION)
}

/// The bytes of the variable that was registered for a symbol, and the image that holds them.
pub fn variable(symbol: DeviceSymbol, device: usize) -> Result<(Arc<Image>, Range<usize>)> {
    let variables = VARIABLES.read()?;
    let variable = variables.get(&symbol.0).filter(|(binary, _)| binary.registered.load(Relaxed));
    let (binary, name) = variable.ok_or(Status::INVALID_SYMBOL)?;
    let image = binary.loaded_on(device)?;
    let bytes = image.global(name).ok_or(Status::INVALID_SYMBOL)?;
    Ok((image, bytes))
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

pub fn add_variable(binary: FatBinary, symbol: DeviceSymbol, name: &CStr) -> Result {
    VARIABLES.write()?.insert(symbol.0, (BINARIES.get(binary.0)?, name.to_owned()));
    Ok(())
}

/// This runs at exit, when a stream's thread may be dead. So it waits for no work, and it leaves the code
/// loaded: unloading takes locks that such a thread could hold.
pub fn remove_binary(binary: FatBinary) -> Result {
    BINARIES.get(binary.0).map(|binary| binary.registered.store(false, Relaxed))
}
