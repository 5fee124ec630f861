//! Whether a device still does the least that any case needs.

use crate::api::constants::direction;
use crate::api::{Function, MAX_ARGUMENTS, Release, Status};
use crate::program::Runtime;

/// Sets a few bytes on the device, and reads them back. The error says what went wrong.
pub fn examine(runtime: &Runtime, device: usize) -> Result<(), String> {
    const PATTERN: u8 = 0x5a;
    const BYTES: usize = 64;
    // Every version has these under the same symbols.
    let release = Release { backend: runtime.backend, version: 0 };
    let table = super::open(
        runtime,
        release,
        &[Function::SetDevice, Function::Malloc, Function::Memset, Function::Memcpy],
    )?;
    let call = |function: Function, arguments: &[u64]| {
        let name = function.label(runtime.backend);
        let entry = table.entry(function).ok_or_else(|| format!("the runtime has no {name}"))?;
        let mut words = [0; MAX_ARGUMENTS];
        words[..arguments.len()].copy_from_slice(arguments);
        // SAFETY: each call below passes what its description says, with addresses of locals that outlive it.
        match unsafe { entry.call(&words) }.status {
            Status::SUCCESS => Ok(()),
            status => Err(format!("{name} returned {}", status.describe(runtime.backend))),
        }
    };
    let (mut address, mut read_back) = (0u64, [0u8; BYTES]);
    call(Function::SetDevice, &[device as u64])?;
    call(Function::Malloc, &[&raw mut address as u64, BYTES as u64])?;
    call(Function::Memset, &[address, PATTERN.into(), BYTES as u64])?;
    let to_host = direction::DEVICE_TO_HOST.value(runtime.backend).into();
    call(Function::Memcpy, &[read_back.as_mut_ptr() as u64, address, BYTES as u64, to_host])?;
    if read_back == [PATTERN; BYTES] {
        Ok(())
    } else {
        Err("memory that was set reads back wrong".to_owned())
    }
}
