//! Statuses. They are numbers and never a Rust enum, because a runtime may return any.

use serde::{Deserialize, Serialize};

use super::backend::Backend;
use super::file_status;

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status(pub i32);

/// A status that has a portable name. HIP and CUDA give each of these the same number.
pub struct Named {
    pub status: Status,
    pub(super) constant: &'static str,
    pub(super) hip: &'static str,
    pub(super) cuda: &'static str,
}

impl Named {
    /// A value of `errno` keeps its capitals.
    pub fn portable(&self) -> String {
        if self.status.0 < 0 { self.constant.to_owned() } else { self.constant.to_ascii_lowercase() }
    }

    pub fn vendor(&self, backend: Backend) -> Option<&'static str> {
        match backend {
            Backend::Hip => Some(self.hip),
            Backend::Cuda => Some(self.cuda),
            Backend::Cpu => None,
        }
        .filter(|name| *name != "none")
    }

    /// Every name that a scenario may write for it, the portable one first.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        let vendors = Backend::ALL.into_iter().filter_map(|backend| self.vendor(backend));
        std::iter::once(self.portable()).chain(vendors.map(str::to_owned))
    }
}

/// The runtime's, the file library's, and the operating system's.
pub fn all() -> impl Iterator<Item = &'static Named> {
    [RUNTIME, file_status::FILE_LIBRARY, file_status::system::ERRNO].into_iter().flatten()
}

impl Status {
    pub fn from_name(name: &str) -> Option<Self> {
        let named = all().find(|named| named.spellings().any(|spelling| spelling == name))?;
        Some(named.status)
    }

    pub fn named(self) -> Option<&'static Named> {
        all().find(|named| named.status == self)
    }

    /// The portable name, with what the vendor calls it: `not_ready (hipErrorNotReady, 600)`.
    pub fn describe(self, backend: Backend) -> String {
        match self.named().and_then(|named| named.vendor(backend)) {
            Some(vendor) if self != Self::SUCCESS => format!("{self} ({vendor}, {})", self.0),
            _ => self.to_string(),
        }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.named() {
            Some(named) => formatter.write_str(&named.portable()),
            None => write!(formatter, "status {}", self.0),
        }
    }
}

macro_rules! statuses {
    ($list:ident: $($constant:ident = $number:literal, $hip:ident, $cuda:ident;)*) => {
        impl Status {
            $(pub const $constant: Self = Self($number);)*
        }

        pub static $list: &[Named] = &[$(Named {
            status: Status::$constant,
            constant: stringify!($constant),
            hip: stringify!($hip),
            cuda: stringify!($cuda),
        },)*];

        };
}

pub(super) use statuses;

statuses! { RUNTIME:
    SUCCESS = 0, hipSuccess, cudaSuccess;
    INVALID_VALUE = 1, hipErrorInvalidValue, cudaErrorInvalidValue;
    OUT_OF_MEMORY = 2, hipErrorOutOfMemory, cudaErrorMemoryAllocation;
    NOT_INITIALIZED = 3, hipErrorNotInitialized, cudaErrorInitializationError;
    DEINITIALIZED = 4, hipErrorDeinitialized, cudaErrorCudartUnloading;
    INVALID_CONFIGURATION = 9, hipErrorInvalidConfiguration, cudaErrorInvalidConfiguration;
    INVALID_PITCH_VALUE = 12, hipErrorInvalidPitchValue, cudaErrorInvalidPitchValue;
    INVALID_SYMBOL = 13, hipErrorInvalidSymbol, cudaErrorInvalidSymbol;
    INVALID_DEVICE_POINTER = 17, hipErrorInvalidDevicePointer, cudaErrorInvalidDevicePointer;
    INVALID_MEMCPY_DIRECTION = 21, hipErrorInvalidMemcpyDirection, cudaErrorInvalidMemcpyDirection;
    INSUFFICIENT_DRIVER = 35, hipErrorInsufficientDriver, cudaErrorInsufficientDriver;
    INVALID_DEVICE_FUNCTION = 98, hipErrorInvalidDeviceFunction, cudaErrorInvalidDeviceFunction;
    NO_DEVICE = 100, hipErrorNoDevice, cudaErrorNoDevice;
    INVALID_DEVICE = 101, hipErrorInvalidDevice, cudaErrorInvalidDevice;
    INVALID_IMAGE = 200, hipErrorInvalidImage, cudaErrorInvalidKernelImage;
    INVALID_CONTEXT = 201, hipErrorInvalidContext, cudaErrorDeviceUninitialized;
    MAP_FAILED = 205, hipErrorMapFailed, cudaErrorMapBufferObjectFailed;
    ALREADY_MAPPED = 208, hipErrorAlreadyMapped, cudaErrorAlreadyMapped;
    NO_BINARY_FOR_GPU = 209, hipErrorNoBinaryForGpu, cudaErrorNoKernelImageForDevice;
    NOT_MAPPED = 211, hipErrorNotMapped, cudaErrorNotMapped;
    ECC_NOT_CORRECTABLE = 214, hipErrorECCNotCorrectable, cudaErrorECCUncorrectable;
    UNSUPPORTED_LIMIT = 215, hipErrorUnsupportedLimit, cudaErrorUnsupportedLimit;
    PEER_ACCESS_UNSUPPORTED = 217, hipErrorPeerAccessUnsupported, cudaErrorPeerAccessUnsupported;
    INVALID_KERNEL_FILE = 218, hipErrorInvalidKernelFile, cudaErrorInvalidPtx;
    INVALID_SOURCE = 300, hipErrorInvalidSource, cudaErrorInvalidSource;
    FILE_NOT_FOUND = 301, hipErrorFileNotFound, cudaErrorFileNotFound;
    SHARED_OBJECT_SYMBOL_NOT_FOUND = 302, hipErrorSharedObjectSymbolNotFound, cudaErrorSharedObjectSymbolNotFound;
    SHARED_OBJECT_INIT_FAILED = 303, hipErrorSharedObjectInitFailed, cudaErrorSharedObjectInitFailed;
    OPERATING_SYSTEM = 304, hipErrorOperatingSystem, cudaErrorOperatingSystem;
    INVALID_HANDLE = 400, hipErrorInvalidHandle, cudaErrorInvalidResourceHandle;
    ILLEGAL_STATE = 401, hipErrorIllegalState, cudaErrorIllegalState;
    NOT_FOUND = 500, hipErrorNotFound, cudaErrorSymbolNotFound;
    NOT_READY = 600, hipErrorNotReady, cudaErrorNotReady;
    ILLEGAL_ADDRESS = 700, hipErrorIllegalAddress, cudaErrorIllegalAddress;
    LAUNCH_OUT_OF_RESOURCES = 701, hipErrorLaunchOutOfResources, cudaErrorLaunchOutOfResources;
    LAUNCH_TIMEOUT = 702, hipErrorLaunchTimeOut, cudaErrorLaunchTimeout;
    PEER_ACCESS_ALREADY_ENABLED = 704, hipErrorPeerAccessAlreadyEnabled, cudaErrorPeerAccessAlreadyEnabled;
    PEER_ACCESS_NOT_ENABLED = 705, hipErrorPeerAccessNotEnabled, cudaErrorPeerAccessNotEnabled;
    SET_ON_ACTIVE_PROCESS = 708, hipErrorSetOnActiveProcess, cudaErrorSetOnActiveProcess;
    CONTEXT_IS_DESTROYED = 709, hipErrorContextIsDestroyed, cudaErrorContextIsDestroyed;
    ASSERT = 710, hipErrorAssert, cudaErrorAssert;
    HOST_MEMORY_ALREADY_REGISTERED = 712, hipErrorHostMemoryAlreadyRegistered, cudaErrorHostMemoryAlreadyRegistered;
    HOST_MEMORY_NOT_REGISTERED = 713, hipErrorHostMemoryNotRegistered, cudaErrorHostMemoryNotRegistered;
    LAUNCH_FAILURE = 719, hipErrorLaunchFailure, cudaErrorLaunchFailure;
    NOT_PERMITTED = 800, none, cudaErrorNotPermitted;
    NOT_SUPPORTED = 801, hipErrorNotSupported, cudaErrorNotSupported;
    STREAM_CAPTURE_UNSUPPORTED = 900, hipErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported;
    STREAM_CAPTURE_INVALIDATED = 901, hipErrorStreamCaptureInvalidated, cudaErrorStreamCaptureInvalidated;
    STREAM_CAPTURE_MERGE = 902, hipErrorStreamCaptureMerge, cudaErrorStreamCaptureMerge;
    STREAM_CAPTURE_UNMATCHED = 903, hipErrorStreamCaptureUnmatched, cudaErrorStreamCaptureUnmatched;
    STREAM_CAPTURE_UNJOINED = 904, hipErrorStreamCaptureUnjoined, cudaErrorStreamCaptureUnjoined;
    STREAM_CAPTURE_ISOLATION = 905, hipErrorStreamCaptureIsolation, cudaErrorStreamCaptureIsolation;
    STREAM_CAPTURE_IMPLICIT = 906, hipErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit;
    CAPTURED_EVENT = 907, hipErrorCapturedEvent, cudaErrorCapturedEvent;
    STREAM_CAPTURE_WRONG_THREAD = 908, hipErrorStreamCaptureWrongThread, cudaErrorStreamCaptureWrongThread;
    UNKNOWN = 999, hipErrorUnknown, cudaErrorUnknown;
}
