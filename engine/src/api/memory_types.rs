//! The structs that memory functions take. HIP 6 and 7 and CUDA 12 and 13 agree on each field that is named here.

use std::ffi::c_void;

/// `hipIpcMemHandle_t`, `hipIpcEventHandle_t`, and CUDA's two. Only the runtime can read one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IpcHandle(pub [u64; Self::WORDS]);

impl IpcHandle {
    pub const WORDS: usize = 8;
}

/// `hipMemLocation` and `cudaMemLocation`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Location {
    pub kind: i32,
    pub device: i32,
}

impl Location {
    pub const DEVICE: i32 = 1;
    pub const HOST: i32 = 2;
    /// `hipCpuDeviceId` and `cudaCpuDeviceId`: the host, where a function takes a device's index.
    pub const HOST_INDEX: i32 = -1;
}

/// `hipPointerAttribute_t` and `cudaPointerAttributes`, at the size of the largest, which is CUDA 13's.
#[repr(C)]
pub struct PointerAttributes {
    pub kind: i32,
    pub device: i32,
    pub on_device: *const c_void,
    pub on_host: *const c_void,
    pub rest: [u64; 8],
}

impl PointerAttributes {
    /// What each `kind` is called. HIP has had these numbers since version 6.
    pub const KINDS: [&str; 4] = ["unregistered", "host", "device", "managed"];
}

/// `hipMemPoolProps` and `cudaMemPoolProps`.
#[repr(C)]
pub struct PoolProperties {
    pub allocation_kind: i32,
    pub handle_kinds: i32,
    pub location: Location,
    pub rest: [u64; 9],
}

impl PoolProperties {
    /// `hipMemAllocationTypePinned` and `cudaMemAllocationTypePinned`.
    pub const PINNED: i32 = 1;
}
