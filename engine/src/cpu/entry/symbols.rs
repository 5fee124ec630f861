//! The `__device__` variables of registered kernels.

use std::ffi::CStr;
use std::ops::Range;

use crate::api::Memory;
use crate::api::types::{DeviceSymbol, FatBinary, Text};
use crate::cpu::memory::{Allocation, Origin};
use crate::cpu::result::Result;
use crate::cpu::state::{Runtime, registered};

pub fn register(binary: FatBinary, symbol: DeviceSymbol, _device_address: Text, name: &CStr) -> Result {
    registered::add_variable(binary, symbol, name)
}

/// Its bytes on the current device, which count as device memory from now on.
pub fn find(runtime: &Runtime, symbol: DeviceSymbol) -> Result<Range<usize>> {
    let device = runtime.current_device().ordinal;
    let (image, bytes) = registered::variable(symbol, device)?;
    let (address, size, origin) = (bytes.start, bytes.len(), Origin::Global(image));
    runtime.allocations.insert(Allocation::new(address, size, Memory::Device, device, origin))?;
    Ok(bytes)
}

pub fn address(runtime: &Runtime, address: &mut usize, symbol: DeviceSymbol) -> Result {
    *address = find(runtime, symbol)?.start;
    Ok(())
}

pub fn size(runtime: &Runtime, size: &mut usize, symbol: DeviceSymbol) -> Result {
    *size = find(runtime, symbol)?.len();
    Ok(())
}
