//! One row per runtime function: its library, HIP and CUDA symbols, effect and signature.
//!
//! `none` stands where a vendor has no such function.

use std::ffi::{c_char, c_void};

use super::Status;
use super::row::{Effect, Library, Row, rows};
use super::types::*;

rows! {
    // Devices
    Init = Driver(hipInit, cuInit) None (flags: u32) -> Status;
    SetDevice = Runtime(hipSetDevice, cudaSetDevice) None (device: i32) -> Status;
    GetDevice = Runtime(hipGetDevice, cudaGetDevice) None (device: Out<i32>) -> Status;
    SetDeviceFlags = Runtime(hipSetDeviceFlags, cudaSetDeviceFlags) None (flags: u32) -> Status;
    DeviceSynchronize = Runtime(hipDeviceSynchronize, cudaDeviceSynchronize) HostSync () -> Status;
    GetDeviceCount = Runtime(hipGetDeviceCount, cudaGetDeviceCount) None (count: Out<i32>) -> Status;
    DeviceGetAttribute = Runtime(hipDeviceGetAttribute, cudaDeviceGetAttribute) None
        (value: Out<i32>, attribute: i32, device: i32) -> Status;
    MemGetInfo = Runtime(hipMemGetInfo, cudaMemGetInfo) None
        (free: Out<usize>, total: Out<usize>) -> Status;
    GetLastError = Runtime(hipGetLastError, cudaGetLastError) None () -> Status;

    // Streams
    StreamCreate = Runtime(hipStreamCreate, cudaStreamCreate) Create (stream: Out<Stream>) -> Status;
    StreamCreateWithFlags = Runtime(hipStreamCreateWithFlags, cudaStreamCreateWithFlags) Create
        (stream: Out<Stream>, flags: u32) -> Status;
    StreamCreateWithPriority = Runtime(hipStreamCreateWithPriority, cudaStreamCreateWithPriority) Create
        (stream: Out<Stream>, flags: u32, priority: i32) -> Status;
    StreamDestroy = Runtime(hipStreamDestroy, cudaStreamDestroy) Destroy (stream: Stream) -> Status;
    StreamSynchronize = Runtime(hipStreamSynchronize, cudaStreamSynchronize) HostSync
        (stream: Stream) -> Status;
    StreamQuery = Runtime(hipStreamQuery, cudaStreamQuery) HostSync (stream: Stream) -> Status;
    StreamWaitEvent = Runtime(hipStreamWaitEvent, cudaStreamWaitEvent) Wait
        (stream: Stream, event: Event, flags: u32) -> Status;
    LaunchHostFunc = Runtime(hipLaunchHostFunc, cudaLaunchHostFunc) Enqueue
        (stream: Stream, function: HostFunction, data: *mut c_void) -> Status;

    // Events
    EventCreate = Runtime(hipEventCreate, cudaEventCreate) Create (event: Out<Event>) -> Status;
    EventCreateWithFlags = Runtime(hipEventCreateWithFlags, cudaEventCreateWithFlags) Create
        (event: Out<Event>, flags: u32) -> Status;
    EventDestroy = Runtime(hipEventDestroy, cudaEventDestroy) Destroy (event: Event) -> Status;
    EventRecord = Runtime(hipEventRecord, cudaEventRecord) Record (event: Event, stream: Stream) -> Status;
    EventSynchronize = Runtime(hipEventSynchronize, cudaEventSynchronize) HostSync (event: Event) -> Status;
    EventQuery = Runtime(hipEventQuery, cudaEventQuery) HostSync (event: Event) -> Status;
    EventElapsedTime = Runtime(hipEventElapsedTime, cudaEventElapsedTime) None
        (milliseconds: Out<f32>, from: Event, to: Event) -> Status;

    // Memory
    Malloc = Runtime(hipMalloc, cudaMalloc) Create (pointer: Out<*mut c_void>, size: usize) -> Status;
    MallocManaged = Runtime(hipMallocManaged, cudaMallocManaged) Create
        (pointer: Out<*mut c_void>, size: usize, flags: u32) -> Status;
    Free = Runtime(hipFree, cudaFree) Destroy (pointer: *mut c_void) -> Status;
    HostAlloc = Runtime(hipHostMalloc, cudaHostAlloc) Create
        (pointer: Out<*mut c_void>, size: usize, flags: u32) -> Status;
    HostFree = Runtime(hipHostFree, cudaFreeHost) Destroy (pointer: *mut c_void) -> Status;
    HostGetDevicePointer = Runtime(hipHostGetDevicePointer, cudaHostGetDevicePointer) None
        (pointer: Out<*mut c_void>, host: *mut c_void, flags: u32) -> Status;
    PageableAlloc = C(posix_memalign, posix_memalign) Create
        (pointer: Out<*mut c_void>, alignment: usize, size: usize) -> Status;
    PageableFree = C(free, free) Destroy (pointer: *mut c_void) -> ();
    Memcpy = Runtime(hipMemcpy, cudaMemcpy) Transfer
        (to: *mut c_void, from: *const c_void, size: usize, direction: i32) -> Status;
    MemcpyAsync = Runtime(hipMemcpyAsync, cudaMemcpyAsync) Enqueue
        (to: *mut c_void, from: *const c_void, size: usize, direction: i32, stream: Stream) -> Status;
    Memset = Runtime(hipMemset, cudaMemset) Transfer (to: *mut c_void, value: i32, size: usize) -> Status;
    MemsetAsync = Runtime(hipMemsetAsync, cudaMemsetAsync) Enqueue
        (to: *mut c_void, value: i32, size: usize, stream: Stream) -> Status;

    // Modules
    ModuleLoad = Driver(hipModuleLoad, cuModuleLoad) Create (module: Out<Module>, path: *const c_char) -> Status;
    ModuleLoadData = Driver(hipModuleLoadData, cuModuleLoadData) Create
        (module: Out<Module>, image: *const c_void) -> Status;
    ModuleUnload = Driver(hipModuleUnload, cuModuleUnload) Destroy (module: Module) -> Status;
    ModuleGetFunction = Driver(hipModuleGetFunction, cuModuleGetFunction) None
        (kernel: Out<Kernel>, module: Module, symbol: *const c_char) -> Status;
    ModuleLaunchKernel = Driver(hipModuleLaunchKernel, cuLaunchKernel) Enqueue
        (kernel: Kernel, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
         shared: u32, stream: Stream, arguments: *const *mut c_void, extra: *const *mut c_void) -> Status;

    // Markers
    Mark = Marker(roctxMarkA, nvtxMarkA) None (text: *const c_char) -> ();
    RangePush = Marker(roctxRangePushA, nvtxRangePushA) None (text: *const c_char) -> RangeDepth;
    RangePop = Marker(roctxRangePop, nvtxRangePop) None () -> RangeDepth;

    // Files. `open` is variadic, but Linux passes its mode as it would a fixed argument.
    Open = C(open, open) Create (path: *const c_char, flags: i32, mode: u32) -> SystemResult;
    Close = C(close, close) Destroy (descriptor: i32) -> SystemResult;
    Truncate = C(ftruncate, ftruncate) None (descriptor: i32, size: i64) -> SystemResult;
    PosixRead = C(pread, pread) None (descriptor: i32, to: *mut c_void, size: usize, offset: i64) -> Count;
    PosixWrite = C(pwrite, pwrite) None (descriptor: i32, from: *const c_void, size: usize, offset: i64) -> Count;
    FileDriverOpen = File(hipFileDriverOpen, cuFileDriverOpen) None () -> FileError;
    FileDriverClose = File(hipFileDriverClose, cuFileDriverClose_v2) None () -> FileError;
    FileHandleRegister = File(hipFileHandleRegister, cuFileHandleRegister) Create
        (file: Out<FileHandle>, description: In<FileDescription>) -> FileError;
    FileHandleDeregister = File(hipFileHandleDeregister, cuFileHandleDeregister) Destroy (file: FileHandle) -> ();
    FileBufRegister = File(hipFileBufRegister, cuFileBufRegister) None
        (buffer: *const c_void, size: usize, flags: i32) -> FileError;
    FileBufDeregister = File(hipFileBufDeregister, cuFileBufDeregister) None (buffer: *const c_void) -> FileError;
    FileRead = File(hipFileRead, cuFileRead) None
        (file: FileHandle, to: *mut c_void, size: usize, offset: i64, buffer_offset: i64) -> Count;
    FileWrite = File(hipFileWrite, cuFileWrite) None
        (file: FileHandle, from: *const c_void, size: usize, offset: i64, buffer_offset: i64) -> Count;
    FileReadAsync = File(hipFileReadAsync, cuFileReadAsync) Enqueue
        (file: FileHandle, to: *mut c_void, size: In<usize>, offset: In<i64>, buffer_offset: In<i64>,
         count: Out<isize>, stream: Stream) -> FileError;
    FileWriteAsync = File(hipFileWriteAsync, cuFileWriteAsync) Enqueue
        (file: FileHandle, from: *mut c_void, size: In<usize>, offset: In<i64>, buffer_offset: In<i64>,
         count: Out<isize>, stream: Stream) -> FileError;

    // Kernels, as a compiler registers them
    RegisterFatBinary = Runtime(__hipRegisterFatBinary, __cudaRegisterFatBinary) Create
        (wrapper: *const c_void) -> FatBinary;
    RegisterFunction = Runtime(__hipRegisterFunction, __cudaRegisterFunction) None
        (binary: FatBinary, host_stub: *const c_void, device_function: *const c_char, symbol: *const c_char,
         thread_limit: i32, thread_index: *mut c_void, block_index: *mut c_void, block: *mut c_void,
         grid: *mut c_void, warp_size: *mut c_void) -> ();
    RegisterFatBinaryEnd = Runtime(none, __cudaRegisterFatBinaryEnd) None (binary: FatBinary) -> ();
    UnregisterFatBinary = Runtime(__hipUnregisterFatBinary, __cudaUnregisterFatBinary) Destroy
        (binary: FatBinary) -> ();
    LaunchKernel = Runtime(hipLaunchKernel, cudaLaunchKernel) Enqueue
        (host_stub: *const c_void, grid: Dim3, block: Dim3, arguments: *const *mut c_void, shared: usize,
         stream: Stream) -> Status;
}
