//! The statuses of HIP, of CUDA's runtime and of CUDA's driver.

use super::{Named, Status, statuses};

/// Where HIP has another use for CUDA's number, the status gets one from here on, which no runtime returns.
const NEVER: i32 = 1_000_000;

statuses! { RUNTIME:
    SUCCESS = 0: hipSuccess cudaSuccess CUDA_SUCCESS hipFileSuccess CU_FILE_SUCCESS;
    INVALID_VALUE = 1: hipErrorInvalidValue cudaErrorInvalidValue CUDA_ERROR_INVALID_VALUE;
    OUT_OF_MEMORY = 2: hipErrorOutOfMemory hipErrorMemoryAllocation cudaErrorMemoryAllocation
        CUDA_ERROR_OUT_OF_MEMORY;
    NOT_INITIALIZED = 3: hipErrorNotInitialized hipErrorInitializationError cudaErrorInitializationError
        CUDA_ERROR_NOT_INITIALIZED;
    DEINITIALIZED = 4: hipErrorDeinitialized cudaErrorCudartUnloading CUDA_ERROR_DEINITIALIZED;
    PROFILER_DISABLED = 5: hipErrorProfilerDisabled cudaErrorProfilerDisabled CUDA_ERROR_PROFILER_DISABLED;
    PROFILER_NOT_INITIALIZED = 6: hipErrorProfilerNotInitialized cudaErrorProfilerNotInitialized
        CUDA_ERROR_PROFILER_NOT_INITIALIZED;
    PROFILER_ALREADY_STARTED = 7: hipErrorProfilerAlreadyStarted cudaErrorProfilerAlreadyStarted
        CUDA_ERROR_PROFILER_ALREADY_STARTED;
    PROFILER_ALREADY_STOPPED = 8: hipErrorProfilerAlreadyStopped cudaErrorProfilerAlreadyStopped
        CUDA_ERROR_PROFILER_ALREADY_STOPPED;
    INVALID_CONFIGURATION = 9: hipErrorInvalidConfiguration cudaErrorInvalidConfiguration;
    INVALID_PITCH_VALUE = 12: hipErrorInvalidPitchValue cudaErrorInvalidPitchValue;
    INVALID_SYMBOL = 13: hipErrorInvalidSymbol cudaErrorInvalidSymbol;
    INVALID_HOST_POINTER = 16: cudaErrorInvalidHostPointer;
    INVALID_DEVICE_POINTER = 17: hipErrorInvalidDevicePointer cudaErrorInvalidDevicePointer;
    INVALID_TEXTURE = 18 (hip 912): hipErrorInvalidTexture cudaErrorInvalidTexture;
    INVALID_TEXTURE_BINDING = 19: cudaErrorInvalidTextureBinding;
    INVALID_CHANNEL_DESCRIPTOR = 20 (hip 911): hipErrorInvalidChannelDescriptor
        cudaErrorInvalidChannelDescriptor;
    INVALID_MEMCPY_DIRECTION = 21: hipErrorInvalidMemcpyDirection cudaErrorInvalidMemcpyDirection;
    ADDRESS_OF_CONSTANT = 22: cudaErrorAddressOfConstant;
    TEXTURE_FETCH_FAILED = 23: cudaErrorTextureFetchFailed;
    TEXTURE_NOT_BOUND = 24: cudaErrorTextureNotBound;
    SYNCHRONIZATION_ERROR = 25: cudaErrorSynchronizationError;
    INVALID_FILTER_SETTING = 26: cudaErrorInvalidFilterSetting;
    INVALID_NORM_SETTING = 27: cudaErrorInvalidNormSetting;
    MIXED_DEVICE_EXECUTION = 28: cudaErrorMixedDeviceExecution;
    NOT_YET_IMPLEMENTED = 31: cudaErrorNotYetImplemented;
    MEMORY_VALUE_TOO_LARGE = 32: cudaErrorMemoryValueTooLarge;
    STUB_LIBRARY = 34: cudaErrorStubLibrary CUDA_ERROR_STUB_LIBRARY;
    INSUFFICIENT_DRIVER = 35: hipErrorInsufficientDriver cudaErrorInsufficientDriver;
    CALL_REQUIRES_NEWER_DRIVER = 36: cudaErrorCallRequiresNewerDriver CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
    INVALID_SURFACE = 37: cudaErrorInvalidSurface;
    DUPLICATE_VARIABLE_NAME = 43: cudaErrorDuplicateVariableName;
    DUPLICATE_TEXTURE_NAME = 44: cudaErrorDuplicateTextureName;
    DUPLICATE_SURFACE_NAME = 45: cudaErrorDuplicateSurfaceName;
    DEVICES_UNAVAILABLE = 46: cudaErrorDevicesUnavailable CUDA_ERROR_DEVICE_UNAVAILABLE;
    INCOMPATIBLE_DRIVER_CONTEXT = 49: cudaErrorIncompatibleDriverContext;
    MISSING_CONFIGURATION = 52: hipErrorMissingConfiguration cudaErrorMissingConfiguration;
    PRIOR_LAUNCH_FAILURE = 53: hipErrorPriorLaunchFailure cudaErrorPriorLaunchFailure;
    LAUNCH_MAX_DEPTH_EXCEEDED = 65: cudaErrorLaunchMaxDepthExceeded;
    LAUNCH_FILE_SCOPED_TEX = 66: cudaErrorLaunchFileScopedTex;
    LAUNCH_FILE_SCOPED_SURF = 67: cudaErrorLaunchFileScopedSurf;
    SYNC_DEPTH_EXCEEDED = 68: cudaErrorSyncDepthExceeded;
    LAUNCH_PENDING_COUNT_EXCEEDED = 69: cudaErrorLaunchPendingCountExceeded;
    INVALID_DEVICE_FUNCTION = 98: hipErrorInvalidDeviceFunction cudaErrorInvalidDeviceFunction;
    NO_DEVICE = 100: hipErrorNoDevice cudaErrorNoDevice CUDA_ERROR_NO_DEVICE;
    INVALID_DEVICE = 101: hipErrorInvalidDevice cudaErrorInvalidDevice CUDA_ERROR_INVALID_DEVICE;
    DEVICE_NOT_LICENSED = 102: cudaErrorDeviceNotLicensed CUDA_ERROR_DEVICE_NOT_LICENSED;
    SOFTWARE_VALIDITY_NOT_ESTABLISHED = 103: cudaErrorSoftwareValidityNotEstablished;
    STARTUP_FAILURE = 127: cudaErrorStartupFailure;
    INVALID_IMAGE = 200: hipErrorInvalidImage cudaErrorInvalidKernelImage CUDA_ERROR_INVALID_IMAGE;
    INVALID_CONTEXT = 201: hipErrorInvalidContext cudaErrorDeviceUninitialized CUDA_ERROR_INVALID_CONTEXT;
    CONTEXT_ALREADY_CURRENT = 202: hipErrorContextAlreadyCurrent CUDA_ERROR_CONTEXT_ALREADY_CURRENT;
    MAP_FAILED = 205: hipErrorMapFailed hipErrorMapBufferObjectFailed cudaErrorMapBufferObjectFailed
        CUDA_ERROR_MAP_FAILED;
    UNMAP_FAILED = 206: hipErrorUnmapFailed cudaErrorUnmapBufferObjectFailed CUDA_ERROR_UNMAP_FAILED;
    ARRAY_IS_MAPPED = 207: hipErrorArrayIsMapped cudaErrorArrayIsMapped CUDA_ERROR_ARRAY_IS_MAPPED;
    ALREADY_MAPPED = 208: hipErrorAlreadyMapped cudaErrorAlreadyMapped CUDA_ERROR_ALREADY_MAPPED;
    NO_BINARY_FOR_GPU = 209: hipErrorNoBinaryForGpu cudaErrorNoKernelImageForDevice
        CUDA_ERROR_NO_BINARY_FOR_GPU;
    ALREADY_ACQUIRED = 210: hipErrorAlreadyAcquired cudaErrorAlreadyAcquired CUDA_ERROR_ALREADY_ACQUIRED;
    NOT_MAPPED = 211: hipErrorNotMapped cudaErrorNotMapped CUDA_ERROR_NOT_MAPPED;
    NOT_MAPPED_AS_ARRAY = 212: hipErrorNotMappedAsArray cudaErrorNotMappedAsArray
        CUDA_ERROR_NOT_MAPPED_AS_ARRAY;
    NOT_MAPPED_AS_POINTER = 213: hipErrorNotMappedAsPointer cudaErrorNotMappedAsPointer
        CUDA_ERROR_NOT_MAPPED_AS_POINTER;
    ECC_NOT_CORRECTABLE = 214: hipErrorECCNotCorrectable cudaErrorECCUncorrectable
        CUDA_ERROR_ECC_UNCORRECTABLE;
    UNSUPPORTED_LIMIT = 215: hipErrorUnsupportedLimit cudaErrorUnsupportedLimit CUDA_ERROR_UNSUPPORTED_LIMIT;
    CONTEXT_ALREADY_IN_USE = 216: hipErrorContextAlreadyInUse cudaErrorDeviceAlreadyInUse
        CUDA_ERROR_CONTEXT_ALREADY_IN_USE;
    PEER_ACCESS_UNSUPPORTED = 217: hipErrorPeerAccessUnsupported cudaErrorPeerAccessUnsupported
        CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    INVALID_KERNEL_FILE = 218: hipErrorInvalidKernelFile cudaErrorInvalidPtx CUDA_ERROR_INVALID_PTX;
    INVALID_GRAPHICS_CONTEXT = 219: hipErrorInvalidGraphicsContext cudaErrorInvalidGraphicsContext
        CUDA_ERROR_INVALID_GRAPHICS_CONTEXT;
    NVLINK_UNCORRECTABLE = 220: cudaErrorNvlinkUncorrectable CUDA_ERROR_NVLINK_UNCORRECTABLE;
    JIT_COMPILER_NOT_FOUND = 221: cudaErrorJitCompilerNotFound CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    UNSUPPORTED_PTX_VERSION = 222: cudaErrorUnsupportedPtxVersion CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    JIT_COMPILATION_DISABLED = 223: cudaErrorJitCompilationDisabled CUDA_ERROR_JIT_COMPILATION_DISABLED;
    UNSUPPORTED_EXEC_AFFINITY = 224: cudaErrorUnsupportedExecAffinity CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY;
    UNSUPPORTED_DEV_SIDE_SYNC = 225: cudaErrorUnsupportedDevSideSync CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC;
    CONTAINED = 226: cudaErrorContained CUDA_ERROR_CONTAINED;
    INVALID_SOURCE = 300: hipErrorInvalidSource cudaErrorInvalidSource CUDA_ERROR_INVALID_SOURCE;
    FILE_NOT_FOUND = 301: hipErrorFileNotFound cudaErrorFileNotFound CUDA_ERROR_FILE_NOT_FOUND;
    SHARED_OBJECT_SYMBOL_NOT_FOUND = 302: hipErrorSharedObjectSymbolNotFound
        cudaErrorSharedObjectSymbolNotFound CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND;
    SHARED_OBJECT_INIT_FAILED = 303: hipErrorSharedObjectInitFailed cudaErrorSharedObjectInitFailed
        CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
    OPERATING_SYSTEM = 304: hipErrorOperatingSystem cudaErrorOperatingSystem CUDA_ERROR_OPERATING_SYSTEM;
    INVALID_HANDLE = 400: hipErrorInvalidHandle hipErrorInvalidResourceHandle cudaErrorInvalidResourceHandle
        CUDA_ERROR_INVALID_HANDLE;
    ILLEGAL_STATE = 401: hipErrorIllegalState cudaErrorIllegalState CUDA_ERROR_ILLEGAL_STATE;
    LOSSY_QUERY = 402: cudaErrorLossyQuery CUDA_ERROR_LOSSY_QUERY;
    NOT_FOUND = 500: hipErrorNotFound cudaErrorSymbolNotFound CUDA_ERROR_NOT_FOUND;
    NOT_READY = 600: hipErrorNotReady cudaErrorNotReady CUDA_ERROR_NOT_READY;
    ILLEGAL_ADDRESS = 700: hipErrorIllegalAddress cudaErrorIllegalAddress CUDA_ERROR_ILLEGAL_ADDRESS;
    LAUNCH_OUT_OF_RESOURCES = 701: hipErrorLaunchOutOfResources cudaErrorLaunchOutOfResources
        CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    LAUNCH_TIMEOUT = 702: hipErrorLaunchTimeOut cudaErrorLaunchTimeout CUDA_ERROR_LAUNCH_TIMEOUT;
    LAUNCH_INCOMPATIBLE_TEXTURING = 703: cudaErrorLaunchIncompatibleTexturing
        CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING;
    PEER_ACCESS_ALREADY_ENABLED = 704: hipErrorPeerAccessAlreadyEnabled cudaErrorPeerAccessAlreadyEnabled
        CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    PEER_ACCESS_NOT_ENABLED = 705: hipErrorPeerAccessNotEnabled cudaErrorPeerAccessNotEnabled
        CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
    SET_ON_ACTIVE_PROCESS = 708: hipErrorSetOnActiveProcess cudaErrorSetOnActiveProcess
        CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE;
    CONTEXT_IS_DESTROYED = 709: hipErrorContextIsDestroyed cudaErrorContextIsDestroyed
        CUDA_ERROR_CONTEXT_IS_DESTROYED;
    ASSERT = 710: hipErrorAssert cudaErrorAssert CUDA_ERROR_ASSERT;
    TOO_MANY_PEERS = 711: cudaErrorTooManyPeers CUDA_ERROR_TOO_MANY_PEERS;
    HOST_MEMORY_ALREADY_REGISTERED = 712: hipErrorHostMemoryAlreadyRegistered
        cudaErrorHostMemoryAlreadyRegistered CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    HOST_MEMORY_NOT_REGISTERED = 713: hipErrorHostMemoryNotRegistered cudaErrorHostMemoryNotRegistered
        CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
    HARDWARE_STACK_ERROR = 714: cudaErrorHardwareStackError CUDA_ERROR_HARDWARE_STACK_ERROR;
    ILLEGAL_INSTRUCTION = 715: cudaErrorIllegalInstruction CUDA_ERROR_ILLEGAL_INSTRUCTION;
    MISALIGNED_ADDRESS = 716: cudaErrorMisalignedAddress CUDA_ERROR_MISALIGNED_ADDRESS;
    INVALID_ADDRESS_SPACE = 717: cudaErrorInvalidAddressSpace CUDA_ERROR_INVALID_ADDRESS_SPACE;
    INVALID_PC = 718: cudaErrorInvalidPc CUDA_ERROR_INVALID_PC;
    LAUNCH_FAILURE = 719: hipErrorLaunchFailure cudaErrorLaunchFailure CUDA_ERROR_LAUNCH_FAILED;
    COOPERATIVE_LAUNCH_TOO_LARGE = 720: hipErrorCooperativeLaunchTooLarge cudaErrorCooperativeLaunchTooLarge
        CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    TENSOR_MEMORY_LEAK = 721: cudaErrorTensorMemoryLeak CUDA_ERROR_TENSOR_MEMORY_LEAK;
    NOT_PERMITTED = 800: cudaErrorNotPermitted CUDA_ERROR_NOT_PERMITTED;
    NOT_SUPPORTED = 801: hipErrorNotSupported cudaErrorNotSupported CUDA_ERROR_NOT_SUPPORTED;
    SYSTEM_NOT_READY = 802: cudaErrorSystemNotReady CUDA_ERROR_SYSTEM_NOT_READY;
    SYSTEM_DRIVER_MISMATCH = 803: cudaErrorSystemDriverMismatch CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
    COMPAT_NOT_SUPPORTED_ON_DEVICE = 804: cudaErrorCompatNotSupportedOnDevice
        CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE;
    MPS_CONNECTION_FAILED = 805: cudaErrorMpsConnectionFailed CUDA_ERROR_MPS_CONNECTION_FAILED;
    MPS_RPC_FAILURE = 806: cudaErrorMpsRpcFailure CUDA_ERROR_MPS_RPC_FAILURE;
    MPS_SERVER_NOT_READY = 807: cudaErrorMpsServerNotReady CUDA_ERROR_MPS_SERVER_NOT_READY;
    MPS_MAX_CLIENTS_REACHED = 808: cudaErrorMpsMaxClientsReached CUDA_ERROR_MPS_MAX_CLIENTS_REACHED;
    MPS_MAX_CONNECTIONS_REACHED = 809: cudaErrorMpsMaxConnectionsReached
        CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED;
    MPS_CLIENT_TERMINATED = 810: cudaErrorMpsClientTerminated CUDA_ERROR_MPS_CLIENT_TERMINATED;
    CDP_NOT_SUPPORTED = 811: cudaErrorCdpNotSupported CUDA_ERROR_CDP_NOT_SUPPORTED;
    CDP_VERSION_MISMATCH = 812: cudaErrorCdpVersionMismatch CUDA_ERROR_CDP_VERSION_MISMATCH;
    STREAM_CAPTURE_UNSUPPORTED = 900: hipErrorStreamCaptureUnsupported cudaErrorStreamCaptureUnsupported
        CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    STREAM_CAPTURE_INVALIDATED = 901: hipErrorStreamCaptureInvalidated cudaErrorStreamCaptureInvalidated
        CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    STREAM_CAPTURE_MERGE = 902: hipErrorStreamCaptureMerge cudaErrorStreamCaptureMerge
        CUDA_ERROR_STREAM_CAPTURE_MERGE;
    STREAM_CAPTURE_UNMATCHED = 903: hipErrorStreamCaptureUnmatched cudaErrorStreamCaptureUnmatched
        CUDA_ERROR_STREAM_CAPTURE_UNMATCHED;
    STREAM_CAPTURE_UNJOINED = 904: hipErrorStreamCaptureUnjoined cudaErrorStreamCaptureUnjoined
        CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    STREAM_CAPTURE_ISOLATION = 905: hipErrorStreamCaptureIsolation cudaErrorStreamCaptureIsolation
        CUDA_ERROR_STREAM_CAPTURE_ISOLATION;
    STREAM_CAPTURE_IMPLICIT = 906: hipErrorStreamCaptureImplicit cudaErrorStreamCaptureImplicit
        CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    CAPTURED_EVENT = 907: hipErrorCapturedEvent cudaErrorCapturedEvent CUDA_ERROR_CAPTURED_EVENT;
    STREAM_CAPTURE_WRONG_THREAD = 908: hipErrorStreamCaptureWrongThread cudaErrorStreamCaptureWrongThread
        CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    TIMEOUT = 909: cudaErrorTimeout CUDA_ERROR_TIMEOUT;
    GRAPH_EXEC_UPDATE_FAILURE = 910: hipErrorGraphExecUpdateFailure cudaErrorGraphExecUpdateFailure
        CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
    EXTERNAL_DEVICE = 911 (hip NEVER + 911): cudaErrorExternalDevice CUDA_ERROR_EXTERNAL_DEVICE;
    INVALID_CLUSTER_SIZE = 912 (hip NEVER + 912): cudaErrorInvalidClusterSize CUDA_ERROR_INVALID_CLUSTER_SIZE;
    FUNCTION_NOT_LOADED = 913: cudaErrorFunctionNotLoaded CUDA_ERROR_FUNCTION_NOT_LOADED;
    INVALID_RESOURCE_TYPE = 914: cudaErrorInvalidResourceType CUDA_ERROR_INVALID_RESOURCE_TYPE;
    INVALID_RESOURCE_CONFIGURATION = 915: cudaErrorInvalidResourceConfiguration
        CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION;
    KEY_ROTATION = 916: CUDA_ERROR_KEY_ROTATION;
    UNKNOWN = 999: hipErrorUnknown cudaErrorUnknown CUDA_ERROR_UNKNOWN;
    RUNTIME_MEMORY = 1052: hipErrorRuntimeMemory;
    RUNTIME_OTHER = 1053: hipErrorRuntimeOther;
    TBD = 1054: hipErrorTbd;
    API_FAILURE_BASE = 10000: cudaErrorApiFailureBase;
}
