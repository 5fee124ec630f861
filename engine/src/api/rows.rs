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
    DeviceGetLimit = Runtime(hipDeviceGetLimit, cudaDeviceGetLimit) None (value: Out<usize>, limit: i32) -> Status;
    DeviceSetLimit = Runtime(hipDeviceSetLimit, cudaDeviceSetLimit) None (limit: i32, value: usize) -> Status;
    GetLastError = Runtime(hipGetLastError, cudaGetLastError) None () -> Status;
    DeviceReset = Runtime(hipDeviceReset, cudaDeviceReset) Reset () -> Status;
    DeviceCanAccessPeer = Runtime(hipDeviceCanAccessPeer, cudaDeviceCanAccessPeer) None
        (can: Out<i32>, device: i32, peer: i32) -> Status;
    DeviceEnablePeerAccess = Runtime(hipDeviceEnablePeerAccess, cudaDeviceEnablePeerAccess) None
        (peer: i32, flags: u32) -> Status;
    DeviceDisablePeerAccess = Runtime(hipDeviceDisablePeerAccess, cudaDeviceDisablePeerAccess) None
        (peer: i32) -> Status;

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
    StreamAddCallback = Runtime(hipStreamAddCallback, cudaStreamAddCallback) Enqueue
        (stream: Stream, function: StreamCallback, data: *mut c_void, flags: u32) -> Status;
    StreamGetFlags = Runtime(hipStreamGetFlags, cudaStreamGetFlags) None (stream: Stream, flags: Out<u32>) -> Status;
    StreamGetPriority = Runtime(hipStreamGetPriority, cudaStreamGetPriority) None
        (stream: Stream, priority: Out<i32>) -> Status;
    DeviceGetStreamPriorityRange = Runtime(hipDeviceGetStreamPriorityRange, cudaDeviceGetStreamPriorityRange) None
        (least: Out<i32>, greatest: Out<i32>) -> Status;
    StreamWriteValue32 = Driver(hipStreamWriteValue32, cuStreamWriteValue32_v2) Enqueue
        (stream: Stream, word: *mut c_void, value: u32, flags: u32) -> Status;
    StreamWriteValue64 = Driver(hipStreamWriteValue64, cuStreamWriteValue64_v2) Enqueue
        (stream: Stream, word: *mut c_void, value: u64, flags: u32) -> Status;
    StreamWaitValue32 = Driver(none, cuStreamWaitValue32_v2) Wait
        (stream: Stream, word: *mut c_void, value: u32, condition: u32) -> Status;
    StreamWaitValue64 = Driver(none, cuStreamWaitValue64_v2) Wait
        (stream: Stream, word: *mut c_void, value: u64, condition: u32) -> Status;
    StreamWaitMasked32 = Driver(hipStreamWaitValue32, none) Wait
        (stream: Stream, word: *mut c_void, value: u32, condition: u32, mask: u32) -> Status;
    StreamWaitMasked64 = Driver(hipStreamWaitValue64, none) Wait
        (stream: Stream, word: *mut c_void, value: u64, condition: u32, mask: u64) -> Status;

    // Capture and graphs
    StreamBeginCapture = Runtime(hipStreamBeginCapture, cudaStreamBeginCapture) None
        (stream: Stream, mode: i32) -> Status;
    StreamEndCapture = Runtime(hipStreamEndCapture, cudaStreamEndCapture) Create
        (stream: Stream, graph: Out<Graph>) -> Status;
    StreamIsCapturing = Runtime(hipStreamIsCapturing, cudaStreamIsCapturing) None
        (stream: Stream, status: Out<i32>) -> Status;
    ThreadExchangeStreamCaptureMode =
        Runtime(hipThreadExchangeStreamCaptureMode, cudaThreadExchangeStreamCaptureMode) None (mode: Out<i32>) -> Status;
    GraphInstantiate = Runtime(hipGraphInstantiateWithFlags, cudaGraphInstantiateWithFlags) Create
        (executable: Out<GraphExec>, graph: Graph, flags: u64) -> Status;
    GraphLaunch = Runtime(hipGraphLaunch, cudaGraphLaunch) Enqueue (executable: GraphExec, stream: Stream) -> Status;
    GraphDestroy = Runtime(hipGraphDestroy, cudaGraphDestroy) Destroy (graph: Graph) -> Status;
    GraphExecDestroy = Runtime(hipGraphExecDestroy, cudaGraphExecDestroy) Destroy (executable: GraphExec) -> Status;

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
    HostGetDevicePointer = Runtime(hipHostGetDevicePointer, cudaHostGetDevicePointer) Alias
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
    MemsetD8 = Driver(hipMemsetD8, cuMemsetD8_v2) Transfer (to: *mut c_void, value: u8, count: usize) -> Status;
    MemsetD8Async = Driver(hipMemsetD8Async, cuMemsetD8Async) Enqueue
        (to: *mut c_void, value: u8, count: usize, stream: Stream) -> Status;
    MemsetD16 = Driver(hipMemsetD16, cuMemsetD16_v2) Transfer (to: *mut c_void, value: u16, count: usize) -> Status;
    MemsetD16Async = Driver(hipMemsetD16Async, cuMemsetD16Async) Enqueue
        (to: *mut c_void, value: u16, count: usize, stream: Stream) -> Status;
    MemsetD32 = Driver(hipMemsetD32, cuMemsetD32_v2) Transfer (to: *mut c_void, value: i32, count: usize) -> Status;
    MemsetD32Async = Driver(hipMemsetD32Async, cuMemsetD32Async) Enqueue
        (to: *mut c_void, value: i32, count: usize, stream: Stream) -> Status;
    Memcpy2D = Runtime(hipMemcpy2D, cudaMemcpy2D) Transfer
        (to: *mut c_void, to_pitch: usize, from: *const c_void, from_pitch: usize, width: usize, height: usize,
         direction: i32) -> Status;
    Memcpy2DAsync = Runtime(hipMemcpy2DAsync, cudaMemcpy2DAsync) Enqueue
        (to: *mut c_void, to_pitch: usize, from: *const c_void, from_pitch: usize, width: usize, height: usize,
         direction: i32, stream: Stream) -> Status;
    MemcpyPeer = Runtime(hipMemcpyPeer, cudaMemcpyPeer) PeerTransfer
        (to: *mut c_void, to_device: i32, from: *const c_void, from_device: i32, size: usize) -> Status;
    MemcpyPeerAsync = Runtime(hipMemcpyPeerAsync, cudaMemcpyPeerAsync) Enqueue
        (to: *mut c_void, to_device: i32, from: *const c_void, from_device: i32, size: usize, stream: Stream)
        -> Status;

    // Where memory lies. CUDA 13 kept the names of two functions, and changed a device's index to a location.
    HostRegister = Runtime(hipHostRegister, cudaHostRegister) Pin (host: *mut c_void, size: usize, flags: u32) -> Status;
    HostUnregister = Runtime(hipHostUnregister, cudaHostUnregister) Unpin (host: *mut c_void) -> Status;
    PointerGetAttributes = Runtime(hipPointerGetAttributes, cudaPointerGetAttributes) None
        (attributes: Out<PointerAttributes>, pointer: *const c_void) -> Status;
    MemPrefetchAsync = Runtime(hipMemPrefetchAsync, cudaMemPrefetchAsync) Migrate
        (pointer: *const c_void, size: usize, device: i32, stream: Stream) -> Status;
    MemPrefetchToLocation = Runtime(none, cudaMemPrefetchAsync) Migrate
        (pointer: *const c_void, size: usize, location: Location, flags: u32, stream: Stream) -> Status;
    MemAdvise = Runtime(hipMemAdvise, cudaMemAdvise) None
        (pointer: *const c_void, size: usize, advice: i32, device: i32) -> Status;
    MemAdviseOnLocation = Runtime(none, cudaMemAdvise) None
        (pointer: *const c_void, size: usize, advice: i32, location: Location) -> Status;

    // Pools. An attribute is an `int` or 64 bits, and a zeroed little-endian word serves for both.
    MallocAsync = Runtime(hipMallocAsync, cudaMallocAsync) CreateInStream
        (pointer: Out<*mut c_void>, size: usize, stream: Stream) -> Status;
    MallocFromPoolAsync = Runtime(hipMallocFromPoolAsync, cudaMallocFromPoolAsync) CreateInStream
        (pointer: Out<*mut c_void>, size: usize, pool: Pool, stream: Stream) -> Status;
    FreeAsync = Runtime(hipFreeAsync, cudaFreeAsync) DestroyInStream (pointer: *mut c_void, stream: Stream) -> Status;
    MemPoolCreate = Runtime(hipMemPoolCreate, cudaMemPoolCreate) Create
        (pool: Out<Pool>, properties: In<PoolProperties>) -> Status;
    MemPoolDestroy = Runtime(hipMemPoolDestroy, cudaMemPoolDestroy) Destroy (pool: Pool) -> Status;
    DeviceGetDefaultMemPool = Runtime(hipDeviceGetDefaultMemPool, cudaDeviceGetDefaultMemPool) Alias
        (pool: Out<Pool>, device: i32) -> Status;
    DeviceGetMemPool = Runtime(hipDeviceGetMemPool, cudaDeviceGetMemPool) Alias (pool: Out<Pool>, device: i32) -> Status;
    DeviceSetMemPool = Runtime(hipDeviceSetMemPool, cudaDeviceSetMemPool) None (device: i32, pool: Pool) -> Status;
    MemPoolGetAttribute = Runtime(hipMemPoolGetAttribute, cudaMemPoolGetAttribute) None
        (pool: Pool, attribute: i32, value: Out<usize>) -> Status;
    MemPoolSetAttribute = Runtime(hipMemPoolSetAttribute, cudaMemPoolSetAttribute) None
        (pool: Pool, attribute: i32, value: In<usize>) -> Status;
    MemPoolTrimTo = Runtime(hipMemPoolTrimTo, cudaMemPoolTrimTo) None (pool: Pool, keep: usize) -> Status;

    // Between processes
    IpcGetMemHandle = Runtime(hipIpcGetMemHandle, cudaIpcGetMemHandle) Alias
        (handle: Out<IpcHandle>, pointer: *mut c_void) -> Status;
    IpcOpenMemHandle = Runtime(hipIpcOpenMemHandle, cudaIpcOpenMemHandle) Alias
        (pointer: Out<*mut c_void>, handle: IpcHandle, flags: u32) -> Status;
    IpcCloseMemHandle = Runtime(hipIpcCloseMemHandle, cudaIpcCloseMemHandle) Destroy (pointer: *mut c_void) -> Status;
    IpcGetEventHandle = Runtime(hipIpcGetEventHandle, cudaIpcGetEventHandle) Alias
        (handle: Out<IpcHandle>, event: Event) -> Status;
    IpcOpenEventHandle = Runtime(hipIpcOpenEventHandle, cudaIpcOpenEventHandle) Alias
        (event: Out<Event>, handle: IpcHandle) -> Status;

    // Modules
    ModuleLoad = Driver(hipModuleLoad, cuModuleLoad) Create (module: Out<Module>, path: *const c_char) -> Status;
    ModuleLoadData = Driver(hipModuleLoadData, cuModuleLoadData) Create
        (module: Out<Module>, image: *const c_void) -> Status;
    ModuleUnload = Driver(hipModuleUnload, cuModuleUnload) Destroy (module: Module) -> Status;
    ModuleGetFunction = Driver(hipModuleGetFunction, cuModuleGetFunction) None
        (kernel: Out<Kernel>, module: Module, symbol: *const c_char) -> Status;
    ModuleGetGlobal = Driver(hipModuleGetGlobal, cuModuleGetGlobal_v2) None
        (pointer: Out<*mut c_void>, size: Out<usize>, module: Module, symbol: *const c_char) -> Status;
    FuncGetAttribute = Driver(hipFuncGetAttribute, cuFuncGetAttribute) None
        (value: Out<i32>, attribute: i32, kernel: Kernel) -> Status;
    ModuleFuncSetAttribute = Driver(hipFuncSetAttribute, cuFuncSetAttribute) None
        (kernel: *const c_void, attribute: i32, value: i32) -> Status;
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
    GetFuncBySymbol = Runtime(hipGetFuncBySymbol, cudaGetFuncBySymbol) None
        (kernel: Out<Kernel>, host_stub: *const c_void) -> Status;
    FuncSetAttribute = Runtime(hipFuncSetAttribute, cudaFuncSetAttribute) None
        (host_stub: *const c_void, attribute: i32, value: i32) -> Status;
    LaunchKernel = Runtime(hipLaunchKernel, cudaLaunchKernel) Enqueue
        (host_stub: *const c_void, grid: Dim3, block: Dim3, arguments: *const *mut c_void, shared: usize,
         stream: Stream) -> Status;
}
