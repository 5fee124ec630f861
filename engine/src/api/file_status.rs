//! The statuses of file calls, in the same number space as the runtime's.

use super::Status;
use super::status::{Named, statuses};

// hipFile and cuFile agree on these numbers. Above 5038 they part.
statuses! { FILE_LIBRARY:
    FILE_DRIVER_NOT_INITIALIZED = 5001, hipFileDriverNotInitialized, CU_FILE_DRIVER_NOT_INITIALIZED;
    FILE_DRIVER_INVALID_PROPERTIES = 5002, hipFileDriverInvalidProps, CU_FILE_DRIVER_INVALID_PROPS;
    FILE_DRIVER_UNSUPPORTED_LIMIT = 5003, hipFileDriverUnsupportedLimit, CU_FILE_DRIVER_UNSUPPORTED_LIMIT;
    FILE_DRIVER_VERSION_MISMATCH = 5004, hipFileDriverVersionMismatch, CU_FILE_DRIVER_VERSION_MISMATCH;
    FILE_DRIVER_VERSION_READ_ERROR = 5005, hipFileDriverVersionReadError, CU_FILE_DRIVER_VERSION_READ_ERROR;
    FILE_DRIVER_CLOSING = 5006, hipFileDriverClosing, CU_FILE_DRIVER_CLOSING;
    FILE_PLATFORM_NOT_SUPPORTED = 5007, hipFilePlatformNotSupported, CU_FILE_PLATFORM_NOT_SUPPORTED;
    FILE_IO_NOT_SUPPORTED = 5008, hipFileIONotSupported, CU_FILE_IO_NOT_SUPPORTED;
    FILE_DEVICE_NOT_SUPPORTED = 5009, hipFileDeviceNotSupported, CU_FILE_DEVICE_NOT_SUPPORTED;
    FILE_DRIVER_ERROR = 5010, hipFileDriverError, CU_FILE_NVFS_DRIVER_ERROR;
    FILE_RUNTIME_ERROR = 5011, hipFileHipDriverError, CU_FILE_CUDA_DRIVER_ERROR;
    FILE_INVALID_POINTER = 5012, hipFileHipPointerInvalid, CU_FILE_CUDA_POINTER_INVALID;
    FILE_INVALID_MEMORY_TYPE = 5013, hipFileHipMemoryTypeInvalid, CU_FILE_CUDA_MEMORY_TYPE_INVALID;
    FILE_POINTER_RANGE_ERROR = 5014, hipFileHipPointerRangeError, CU_FILE_CUDA_POINTER_RANGE_ERROR;
    FILE_CONTEXT_MISMATCH = 5015, hipFileHipContextMismatch, CU_FILE_CUDA_CONTEXT_MISMATCH;
    FILE_INVALID_MAPPING_SIZE = 5016, hipFileInvalidMappingSize, CU_FILE_INVALID_MAPPING_SIZE;
    FILE_INVALID_MAPPING_RANGE = 5017, hipFileInvalidMappingRange, CU_FILE_INVALID_MAPPING_RANGE;
    FILE_INVALID_TYPE = 5018, hipFileInvalidFileType, CU_FILE_INVALID_FILE_TYPE;
    FILE_INVALID_OPEN_FLAG = 5019, hipFileInvalidFileOpenFlag, CU_FILE_INVALID_FILE_OPEN_FLAG;
    FILE_DIRECT_NOT_SET = 5020, hipFileDIONotSet, CU_FILE_DIO_NOT_SET;
    FILE_INVALID_VALUE = 5022, hipFileInvalidValue, CU_FILE_INVALID_VALUE;
    FILE_MEMORY_ALREADY_REGISTERED = 5023, hipFileMemoryAlreadyRegistered, CU_FILE_MEMORY_ALREADY_REGISTERED;
    FILE_MEMORY_NOT_REGISTERED = 5024, hipFileMemoryNotRegistered, CU_FILE_MEMORY_NOT_REGISTERED;
    FILE_PERMISSION_DENIED = 5025, hipFilePermissionDenied, CU_FILE_PERMISSION_DENIED;
    FILE_DRIVER_ALREADY_OPEN = 5026, hipFileDriverAlreadyOpen, CU_FILE_DRIVER_ALREADY_OPEN;
    FILE_HANDLE_NOT_REGISTERED = 5027, hipFileHandleNotRegistered, CU_FILE_HANDLE_NOT_REGISTERED;
    FILE_HANDLE_ALREADY_REGISTERED = 5028, hipFileHandleAlreadyRegistered, CU_FILE_HANDLE_ALREADY_REGISTERED;
    FILE_DEVICE_NOT_FOUND = 5029, hipFileDeviceNotFound, CU_FILE_DEVICE_NOT_FOUND;
    FILE_INTERNAL_ERROR = 5030, hipFileInternalError, CU_FILE_INTERNAL_ERROR;
    FILE_NEW_DESCRIPTOR_FAILED = 5031, hipFileGetNewFDFailed, CU_FILE_GETNEWFD_FAILED;
    FILE_DRIVER_SETUP_ERROR = 5033, hipFileDriverSetupError, CU_FILE_NVFS_SETUP_ERROR;
    FILE_IO_DISABLED = 5034, hipFileIODisabled, CU_FILE_IO_DISABLED;
    FILE_BATCH_SUBMIT_FAILED = 5035, hipFileBatchSubmitFailed, CU_FILE_BATCH_SUBMIT_FAILED;
    FILE_MEMORY_PINNING_FAILED = 5036, hipFileGPUMemoryPinningFailed, CU_FILE_GPU_MEMORY_PINNING_FAILED;
    FILE_BATCH_FULL = 5037, hipFileBatchFull, CU_FILE_BATCH_FULL;
    FILE_ASYNC_NOT_SUPPORTED = 5038, hipFileAsyncNotSupported, CU_FILE_ASYNC_NOT_SUPPORTED;
}

/// Linux's values of `errno`, negated.
pub(super) mod system {
    use super::{Named, Status, statuses};

    statuses! { ERRNO:
        EPERM = -1, none, none;
        ENOENT = -2, none, none;
        EINTR = -4, none, none;
        EIO = -5, none, none;
        ENXIO = -6, none, none;
        EBADF = -9, none, none;
        EAGAIN = -11, none, none;
        ENOMEM = -12, none, none;
        EACCES = -13, none, none;
        EFAULT = -14, none, none;
        EBUSY = -16, none, none;
        EEXIST = -17, none, none;
        ENODEV = -19, none, none;
        ENOTDIR = -20, none, none;
        EISDIR = -21, none, none;
        EINVAL = -22, none, none;
        ENFILE = -23, none, none;
        EMFILE = -24, none, none;
        EFBIG = -27, none, none;
        ENOSPC = -28, none, none;
        ESPIPE = -29, none, none;
        EROFS = -30, none, none;
        ENAMETOOLONG = -36, none, none;
        ELOOP = -40, none, none;
        EOVERFLOW = -75, none, none;
        EOPNOTSUPP = -95, none, none;
        EDQUOT = -122, none, none;
    }
}
