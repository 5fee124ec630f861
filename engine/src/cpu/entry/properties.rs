//! What a device is and has. Its attributes, and the functions that give one property, all read the same struct.

use std::ffi::CStr;

use crate::api::constants::{attribute, handle_type};
use crate::api::structs::{DeviceProperties, Uuid};
use crate::api::types::List;
use crate::api::{Backend, Release, Status};
use crate::cpu::admission::warp_size;
use crate::cpu::limits::{
    MAX_BLOCK, MAX_GRID, MAX_SHARED_BYTES, MAX_THREADS_PER_BLOCK, MEMORY_BYTES, MULTIPROCESSORS,
};
use crate::cpu::result::{Result, require, unmodelled};
use crate::cpu::state::Runtime;

pub fn device_name(index: usize) -> String {
    format!("cpu device {index}")
}

/// What it has none of is zero.
fn of(runtime: &Runtime, device: i32) -> Result<DeviceProperties> {
    let index = runtime.device(device)?.index;
    // SAFETY: it is made of numbers.
    let mut it: DeviceProperties = unsafe { std::mem::zeroed() };
    let name = device_name(index);
    it.name[..name.len()].copy_from_slice(name.as_bytes());
    it.uuid.bytes = (index as u128 + 1).to_be_bytes();
    (it.major, it.pciBusID) = (1, index as i32);
    (it.totalGlobalMem, it.memPitch) = (MEMORY_BYTES, i32::MAX as usize);
    (it.sharedMemPerBlock, it.sharedMemPerBlockOptin, it.sharedMemPerMultiprocessor) =
        (MAX_SHARED_BYTES, MAX_SHARED_BYTES, MAX_SHARED_BYTES);
    (it.warpSize, it.multiProcessorCount) = (warp_size() as i32, MULTIPROCESSORS as i32);
    (it.maxThreadsPerBlock, it.maxThreadsPerMultiProcessor) =
        (MAX_THREADS_PER_BLOCK as i32, MAX_THREADS_PER_BLOCK as i32);
    it.maxBlocksPerMultiProcessor = (MAX_THREADS_PER_BLOCK / warp_size()) as i32;
    it.maxThreadsDim = [MAX_BLOCK.x, MAX_BLOCK.y, MAX_BLOCK.z].map(|limit| limit as i32);
    it.maxGridSize = [MAX_GRID.x, MAX_GRID.y, MAX_GRID.z].map(|limit| limit as i32);
    let shareable_by = if cfg!(unix) { handle_type::FILE_DESCRIPTOR } else { handle_type::NONE };
    it.memoryPoolSupportedHandleTypes = shareable_by.value(Backend::Cpu);
    let abilities = [
        &mut it.canMapHostMemory,
        &mut it.concurrentKernels,
        &mut it.concurrentManagedAccess,
        &mut it.cooperativeLaunch,
        &mut it.hostRegisterSupported,
        &mut it.canUseHostPointerForRegisteredMem,
        &mut it.managedMemory,
        &mut it.memoryPoolsSupported,
        &mut it.streamPrioritiesSupported,
        &mut it.unifiedAddressing,
        &mut it.ipcEventSupported,
    ];
    abilities.into_iter().for_each(|ability| *ability = 1);
    Ok(it)
}

pub fn all(runtime: &Runtime, properties: &mut DeviceProperties, device: i32) -> Result {
    *properties = of(runtime, device)?;
    Ok(())
}

pub fn attribute(runtime: &Runtime, value: &mut i32, wanted: i32, device: i32) -> Result {
    let it = of(runtime, device)?;
    let member = attribute::TYPE.member_with(wanted as u64, Release::CPU).ok_or(Status::INVALID_VALUE)?;
    let name = member.on(Release::CPU).expect("it was found there").name;
    *value = match name.trim_start_matches("cudaDevAttr") {
        "MaxThreadsPerBlock" => it.maxThreadsPerBlock,
        "MaxBlockDimX" => it.maxThreadsDim[0],
        "MaxBlockDimY" => it.maxThreadsDim[1],
        "MaxBlockDimZ" => it.maxThreadsDim[2],
        "MaxGridDimX" => it.maxGridSize[0],
        "MaxGridDimY" => it.maxGridSize[1],
        "MaxGridDimZ" => it.maxGridSize[2],
        "MaxSharedMemoryPerBlock" => it.sharedMemPerBlock as i32,
        "MaxSharedMemoryPerBlockOptin" => it.sharedMemPerBlockOptin as i32,
        "MaxSharedMemoryPerMultiprocessor" => it.sharedMemPerMultiprocessor as i32,
        "WarpSize" => it.warpSize,
        "MaxPitch" => it.memPitch as i32,
        "MultiProcessorCount" => it.multiProcessorCount,
        "MaxThreadsPerMultiProcessor" => it.maxThreadsPerMultiProcessor,
        "MaxBlocksPerMultiprocessor" => it.maxBlocksPerMultiProcessor,
        "L2CacheSize" => it.l2CacheSize,
        "Integrated" => it.integrated,
        "CanMapHostMemory" => it.canMapHostMemory,
        "ConcurrentKernels" => it.concurrentKernels,
        "ManagedMemory" => it.managedMemory,
        "ConcurrentManagedAccess" => it.concurrentManagedAccess,
        "PageableMemoryAccess" => it.pageableMemoryAccess,
        "MemoryPoolsSupported" => it.memoryPoolsSupported,
        "MemoryPoolSupportedHandleTypes" => it.memoryPoolSupportedHandleTypes as i32,
        "CooperativeLaunch" => it.cooperativeLaunch,
        "UnifiedAddressing" => it.unifiedAddressing,
        "StreamPrioritiesSupported" => it.streamPrioritiesSupported,
        "HostRegisterSupported" => it.hostRegisterSupported,
        "CanUseHostPointerForRegisteredMem" => it.canUseHostPointerForRegisteredMem,
        "IpcEventSupport" => it.ipcEventSupported,
        "ComputeCapabilityMajor" => it.major,
        "ComputeCapabilityMinor" => it.minor,
        "PciBusId" => it.pciBusID,
        "PciDeviceId" => it.pciDeviceID,
        "PciDomainId" => it.pciDomainID,
        "CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED" => cfg!(unix).into(),
        _ => return Err(unmodelled(name)),
    };
    Ok(())
}

/// A device's handle is its ordinal.
pub fn handle(runtime: &Runtime, handle: &mut i32, ordinal: i32) -> Result {
    *handle = runtime.device(ordinal)?.ordinal as i32;
    Ok(())
}

/// They are all alike.
pub fn choose(_: &Runtime, device: &mut i32, _wanted: &DeviceProperties) -> Result {
    *device = 0;
    Ok(())
}

pub fn compute_capability(runtime: &Runtime, major: &mut i32, minor: &mut i32, device: i32) -> Result {
    (*major, *minor) = of(runtime, device).map(|it| (it.major, it.minor))?;
    Ok(())
}

pub fn uuid(runtime: &Runtime, uuid: &mut Uuid, device: i32) -> Result {
    *uuid = of(runtime, device)?.uuid;
    Ok(())
}

pub fn total_memory(runtime: &Runtime, bytes: &mut usize, device: i32) -> Result {
    *bytes = of(runtime, device)?.totalGlobalMem;
    Ok(())
}

/// As much of the text as fits, and a NUL. Says whether all of it did.
///
/// # Safety
/// `to` must be null, or have that much room.
unsafe fn write(text: &str, to: List<u8>, room: i32) -> Result<bool> {
    require(to.0 != 0 && room > 0, Status::INVALID_VALUE)?;
    let kept = &text.as_bytes()[..text.len().min(room as usize - 1)];
    // SAFETY: the caller promises the room.
    unsafe { (to.0 as *mut u8).copy_from([kept, &[0]].concat().as_ptr(), kept.len() + 1) };
    Ok(kept.len() == text.len())
}

/// # Safety
/// As for [`write`].
pub unsafe fn name(runtime: &Runtime, name: List<u8>, room: i32, device: i32) -> Result {
    // SAFETY: the caller's promise is the same.
    unsafe { write(&device_name(runtime.device(device)?.index), name, room) }.map(drop)
}

/// # Safety
/// As for [`write`].
pub unsafe fn bus_id(runtime: &Runtime, id: List<u8>, room: i32, device: i32) -> Result {
    let text = format!("0000:{:02X}:00.0", of(runtime, device)?.pciBusID);
    // SAFETY: the caller's promise is the same.
    require(unsafe { write(&text, id, room) }?, Status::INVALID_VALUE)
}

/// It is `bus:device.function`, `domain:bus:device`, or has all four, in hexadecimal.
pub fn by_bus_id(runtime: &Runtime, device: &mut i32, id: &CStr) -> Result {
    let id = id.to_string_lossy();
    let place = id.split_once('.').map_or(&*id, |(place, _function)| place);
    let numbers: Option<Vec<_>> = place.split(':').map(|part| usize::from_str_radix(part, 16).ok()).collect();
    let index = match numbers.as_deref() {
        Some(&[0, bus, 0] | &[bus, 0]) => Some(bus),
        Some([_, _, _] | [_, _]) => None,
        _ => return Err(Status::INVALID_VALUE),
    };
    *device =
        runtime.devices.iter().position(|it| Some(it.index) == index).ok_or(Status::INVALID_DEVICE)? as i32;
    Ok(())
}
