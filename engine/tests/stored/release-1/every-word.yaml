# Every word of the first release that a field or `expect` takes. The steps are checked, and never run.
streams: [s]
events: [e]
gates: [g]
ipc_handles: [handle]
buffers: {b: {size: 64, memory: pinned}}
kernels: {k: {builtin: empty}}
files: {f: {path: data.bin, flags: [write, create]}}
steps:
  - get_pool: p
  - when: false
    steps:
      - end_capture: {name: graph}
      - {set_device_flags: {flags: schedule_auto}}
      - {set_device_flags: {flags: schedule_spin}}
      - {set_device_flags: {flags: schedule_yield}}
      - {set_device_flags: {flags: schedule_blocking_sync}}
      - {set_device_flags: {flags: map_host}}
      - {attribute: {name: max_threads_per_block}}
      - {attribute: {name: max_block_x}}
      - {attribute: {name: max_block_y}}
      - {attribute: {name: max_block_z}}
      - {attribute: {name: max_grid_x}}
      - {attribute: {name: max_grid_y}}
      - {attribute: {name: max_grid_z}}
      - {attribute: {name: max_shared_memory_per_block}}
      - {attribute: {name: warp_size}}
      - {attribute: {name: multiprocessor_count}}
      - {attribute: {name: max_threads_per_multiprocessor}}
      - {attribute: {name: l2_cache_size}}
      - {attribute: {name: integrated}}
      - {attribute: {name: can_map_host_memory}}
      - {attribute: {name: concurrent_kernels}}
      - {attribute: {name: managed_memory}}
      - {attribute: {name: concurrent_managed_access}}
      - {attribute: {name: memory_pools_supported}}
      - {attribute: {name: compute_capability_major}}
      - {attribute: {name: compute_capability_minor}}
      - {attribute: {name: pci_bus_id}}
      - {mem_info: {of: free}}
      - {mem_info: {of: total}}
      - {limit: {name: stack_size}}
      - {limit: {name: printf_fifo_size}}
      - {limit: {name: malloc_heap_size}}
      - {set_limit: {value: 1, name: stack_size}}
      - {set_limit: {value: 1, name: printf_fifo_size}}
      - {set_limit: {value: 1, name: malloc_heap_size}}
      - {create_stream: {flags: default}}
      - {create_stream: {flags: non_blocking}}
      - {create_event: {flags: default}}
      - {create_event: {flags: blocking_sync}}
      - {create_event: {flags: disable_timing}}
      - {create_event: {flags: interprocess}}
      - {write_value: {buffer: b, value: 1, type: u32}}
      - {write_value: {buffer: b, value: 1, type: u64}}
      - {wait_value: {buffer: b, value: 1, condition: at_least}}
      - {wait_value: {buffer: b, value: 1, condition: equal}}
      - {wait_value: {buffer: b, value: 1, condition: and}}
      - {wait_value: {buffer: b, value: 1, condition: nor}}
      - {wait_value: {buffer: b, value: 1, type: u32}}
      - {wait_value: {buffer: b, value: 1, type: u64}}
      - {priority_range: {end: least}}
      - {priority_range: {end: greatest}}
      - {hold: {gate: g, via: kernel}}
      - {hold: {gate: g, via: callback}}
      - {callback: {via: host_function}, steps: []}
      - {callback: {via: stream_callback}, steps: []}
      - {begin_capture: {mode: global}}
      - {begin_capture: {mode: thread_local}}
      - {begin_capture: {mode: relaxed}}
      - {exchange_capture_mode: {mode: global}}
      - {exchange_capture_mode: {mode: thread_local}}
      - {exchange_capture_mode: {mode: relaxed}}
      - {instantiate: {graph: graph, flags: auto_free_on_launch}}
      - {instantiate: {graph: graph, flags: use_node_priority}}
      - {alloc: {size: 8, memory: device}}
      - {alloc: {size: 8, memory: pinned}}
      - {alloc: {size: 8, memory: mapped}}
      - {alloc: {size: 8, memory: pageable}}
      - {alloc: {size: 8, memory: managed}}
      - {alloc: {size: 8, memory: pinned, flags: default}}
      - {alloc: {size: 8, memory: pinned, flags: portable}}
      - {alloc: {size: 8, memory: pinned, flags: mapped}}
      - {alloc: {size: 8, memory: pinned, flags: write_combined}}
      - {free: {buffer: b, memory: device}}
      - {free: {buffer: b, memory: pinned}}
      - {free: {buffer: b, memory: mapped}}
      - {free: {buffer: b, memory: pageable}}
      - {free: {buffer: b, memory: managed}}
      - {memcpy: {to: b, from: b, direction: host_to_host}}
      - {memcpy: {to: b, from: b, direction: host_to_device}}
      - {memcpy: {to: b, from: b, direction: device_to_host}}
      - {memcpy: {to: b, from: b, direction: device_to_device}}
      - {memcpy: {to: b, from: b, direction: default}}
      - {memcpy_2d: {to: b, from: b, width: 1, height: 1, direction: host_to_host}}
      - {memcpy_2d: {to: b, from: b, width: 1, height: 1, direction: host_to_device}}
      - {memcpy_2d: {to: b, from: b, width: 1, height: 1, direction: device_to_host}}
      - {memcpy_2d: {to: b, from: b, width: 1, height: 1, direction: device_to_device}}
      - {memcpy_2d: {to: b, from: b, width: 1, height: 1, direction: default}}
      - {memset: {buffer: b, value: 1, type: u8}}
      - {memset: {buffer: b, value: 1, type: i8}}
      - {memset: {buffer: b, value: 1, type: u16}}
      - {memset: {buffer: b, value: 1, type: i16}}
      - {memset: {buffer: b, value: 1, type: u32}}
      - {memset: {buffer: b, value: 1, type: i32}}
      - {memset: {buffer: b, value: 1, type: f32}}
      - {get_pool: {which: current}}
      - {get_pool: {which: default}}
      - {pool_attribute: {pool: p, name: reuse_follow_event_dependencies}}
      - {pool_attribute: {pool: p, name: reuse_allow_opportunistic}}
      - {pool_attribute: {pool: p, name: reuse_allow_internal_dependencies}}
      - {pool_attribute: {pool: p, name: release_threshold}}
      - {pool_attribute: {pool: p, name: reserved}}
      - {pool_attribute: {pool: p, name: reserved_high}}
      - {pool_attribute: {pool: p, name: used}}
      - {pool_attribute: {pool: p, name: used_high}}
      - {set_pool_attribute: {pool: p, value: 1, name: reuse_follow_event_dependencies}}
      - {set_pool_attribute: {pool: p, value: 1, name: reuse_allow_opportunistic}}
      - {set_pool_attribute: {pool: p, value: 1, name: reuse_allow_internal_dependencies}}
      - {set_pool_attribute: {pool: p, value: 1, name: release_threshold}}
      - {set_pool_attribute: {pool: p, value: 1, name: reserved}}
      - {set_pool_attribute: {pool: p, value: 1, name: reserved_high}}
      - {set_pool_attribute: {pool: p, value: 1, name: used}}
      - {set_pool_attribute: {pool: p, value: 1, name: used_high}}
      - {register_host: {buffer: b, flags: default}}
      - {register_host: {buffer: b, flags: portable}}
      - {register_host: {buffer: b, flags: mapped}}
      - {register_host: {buffer: b, flags: read_only}}
      - {pointer_attribute: {buffer: b, of: type}}
      - {pointer_attribute: {buffer: b, of: device}}
      - {pointer_attribute: {buffer: b, of: device_pointer}}
      - {pointer_attribute: {buffer: b, of: host_pointer}}
      - {prefetch: {buffer: b, to: host}}
      - {advise: {buffer: b, advice: set_read_mostly}}
      - {advise: {buffer: b, advice: unset_read_mostly}}
      - {advise: {buffer: b, advice: set_preferred_location}}
      - {advise: {buffer: b, advice: unset_preferred_location}}
      - {advise: {buffer: b, advice: set_accessed_by}}
      - {advise: {buffer: b, advice: unset_accessed_by}}
      - {advise: {buffer: b, advice: set_read_mostly, device: host}}
      - {ipc_open_buffer: {from: handle, flags: lazy_enable_peer_access}}
      - {fill: {buffer: b, value: 1, type: u8}}
      - {fill: {buffer: b, value: 1, type: i8}}
      - {fill: {buffer: b, value: 1, type: u16}}
      - {fill: {buffer: b, value: 1, type: i16}}
      - {fill: {buffer: b, value: 1, type: u32}}
      - {fill: {buffer: b, value: 1, type: i32}}
      - {fill: {buffer: b, value: 1, type: u64}}
      - {fill: {buffer: b, value: 1, type: i64}}
      - {fill: {buffer: b, value: 1, type: f32}}
      - {fill: {buffer: b, value: 1, type: f64}}
      - {check: {buffer: b, equals: 1, type: u8}}
      - {check: {buffer: b, equals: 1, type: i8}}
      - {check: {buffer: b, equals: 1, type: u16}}
      - {check: {buffer: b, equals: 1, type: i16}}
      - {check: {buffer: b, equals: 1, type: u32}}
      - {check: {buffer: b, equals: 1, type: i32}}
      - {check: {buffer: b, equals: 1, type: u64}}
      - {check: {buffer: b, equals: 1, type: i64}}
      - {check: {buffer: b, equals: 1, type: f32}}
      - {check: {buffer: b, equals: 1, type: f64}}
      - {read: {buffer: b, type: u8}, save: as_u8}
      - {read: {buffer: b, type: i8}, save: as_i8}
      - {read: {buffer: b, type: u16}, save: as_u16}
      - {read: {buffer: b, type: i16}, save: as_i16}
      - {read: {buffer: b, type: u32}, save: as_u32}
      - {read: {buffer: b, type: i32}, save: as_i32}
      - {read: {buffer: b, type: u64}, save: as_u64}
      - {read: {buffer: b, type: i64}, save: as_i64}
      - {read: {buffer: b, type: f32}, save: as_f32}
      - {read: {buffer: b, type: f64}, save: as_f64}
      - {load_module: {builtin: empty}}
      - {load_module: {builtin: sine}}
      - {load_module: {builtin: affine}}
      - {load_module: {builtin: add}}
      - {load_module: {builtin: set}}
      - {load_module: {builtin: bump}}
      - {load_module: {builtin: delay}}
      - {load_module: {builtin: gate}}
      - {load_module: {builtin: empty, via: data}}
      - {load_module: {builtin: empty, via: file}}
      - {function_attribute: {kernel: k, attribute: max_threads_per_block}}
      - {function_attribute: {kernel: k, attribute: shared_bytes}}
      - {function_attribute: {kernel: k, attribute: constant_bytes}}
      - {function_attribute: {kernel: k, attribute: local_bytes}}
      - {function_attribute: {kernel: k, attribute: registers}}
      - {function_attribute: {kernel: k, attribute: max_dynamic_shared_bytes}}
      - {function_attribute: {kernel: k, attribute: preferred_shared_carveout}}
      - {set_function_attribute: {kernel: k, value: 1, attribute: max_dynamic_shared_bytes}}
      - {set_function_attribute: {kernel: k, value: 1, attribute: preferred_shared_carveout}}
      - {open: {name: x, path: x, flags: read}}
      - {open: {name: x, path: x, flags: write}}
      - {open: {name: x, path: x, flags: create}}
      - {open: {name: x, path: x, flags: exclusive}}
      - {open: {name: x, path: x, flags: truncate}}
      - {open: {name: x, path: x, flags: append}}
      - {open: {name: x, path: x, flags: sync}}
      - {open: {name: x, path: x, flags: direct}}
      - {file_read: {file: f, buffer: b, via: library}}
      - {file_read: {file: f, buffer: b, via: posix}}
      - {file_write: {file: f, buffer: b, via: library}}
      - {file_write: {file: f, buffer: b, via: posix}}
      - {signal: {signal: SIGHUP}}
      - {signal: {signal: SIGINT}}
      - {signal: {signal: SIGQUIT}}
      - {signal: {signal: SIGILL}}
      - {signal: {signal: SIGTRAP}}
      - {signal: {signal: SIGABRT}}
      - {signal: {signal: SIGBUS}}
      - {signal: {signal: SIGFPE}}
      - {signal: {signal: SIGKILL}}
      - {signal: {signal: SIGUSR1}}
      - {signal: {signal: SIGSEGV}}
      - {signal: {signal: SIGUSR2}}
      - {signal: {signal: SIGPIPE}}
      - {signal: {signal: SIGALRM}}
      - {signal: {signal: SIGTERM}}
      - {signal: {signal: SIGSTKFLT}}
      - {signal: {signal: SIGCHLD}}
      - {signal: {signal: SIGCONT}}
      - {signal: {signal: SIGSTOP}}
      - {signal: {signal: SIGTSTP}}
      - {signal: {signal: SIGTTIN}}
      - {signal: {signal: SIGTTOU}}
      - {signal: {signal: SIGURG}}
      - {signal: {signal: SIGXCPU}}
      - {signal: {signal: SIGXFSZ}}
      - {signal: {signal: SIGVTALRM}}
      - {signal: {signal: SIGPROF}}
      - {signal: {signal: SIGWINCH}}
      - {signal: {signal: SIGIO}}
      - {signal: {signal: SIGPWR}}
      - {signal: {signal: SIGSYS}}
      - {exit: {via: handlers}}
      - {exit: {via: immediate}}
      - {process_info: {of: rss}, save: figure}
      - {process_info: {of: fds}, save: figure}
      - {process_info: {of: threads}, save: figure}
      - last_error:
        expect: [
          success, hipSuccess, cudaSuccess, invalid_value, hipErrorInvalidValue, cudaErrorInvalidValue, out_of_memory,
          hipErrorOutOfMemory, cudaErrorMemoryAllocation, not_initialized, hipErrorNotInitialized,
          cudaErrorInitializationError, deinitialized, hipErrorDeinitialized, cudaErrorCudartUnloading,
          invalid_configuration, hipErrorInvalidConfiguration, cudaErrorInvalidConfiguration, invalid_pitch_value,
          hipErrorInvalidPitchValue, cudaErrorInvalidPitchValue, invalid_symbol, hipErrorInvalidSymbol,
          cudaErrorInvalidSymbol, invalid_device_pointer, hipErrorInvalidDevicePointer, cudaErrorInvalidDevicePointer,
          invalid_memcpy_direction, hipErrorInvalidMemcpyDirection, cudaErrorInvalidMemcpyDirection,
          insufficient_driver, hipErrorInsufficientDriver, cudaErrorInsufficientDriver, invalid_device_function,
          hipErrorInvalidDeviceFunction, cudaErrorInvalidDeviceFunction, no_device, hipErrorNoDevice,
          cudaErrorNoDevice, invalid_device, hipErrorInvalidDevice, cudaErrorInvalidDevice, invalid_image,
          hipErrorInvalidImage, cudaErrorInvalidKernelImage, invalid_context, hipErrorInvalidContext,
          cudaErrorDeviceUninitialized, map_failed, hipErrorMapFailed, cudaErrorMapBufferObjectFailed, already_mapped,
          hipErrorAlreadyMapped, cudaErrorAlreadyMapped, no_binary_for_gpu, hipErrorNoBinaryForGpu,
          cudaErrorNoKernelImageForDevice, not_mapped, hipErrorNotMapped, cudaErrorNotMapped, ecc_not_correctable,
          hipErrorECCNotCorrectable, cudaErrorECCUncorrectable, unsupported_limit, hipErrorUnsupportedLimit,
          cudaErrorUnsupportedLimit, peer_access_unsupported, hipErrorPeerAccessUnsupported,
          cudaErrorPeerAccessUnsupported, invalid_kernel_file, hipErrorInvalidKernelFile, cudaErrorInvalidPtx,
          invalid_source, hipErrorInvalidSource, cudaErrorInvalidSource, file_not_found, hipErrorFileNotFound,
          cudaErrorFileNotFound, shared_object_symbol_not_found, hipErrorSharedObjectSymbolNotFound,
          cudaErrorSharedObjectSymbolNotFound, shared_object_init_failed, hipErrorSharedObjectInitFailed,
          cudaErrorSharedObjectInitFailed, operating_system, hipErrorOperatingSystem, cudaErrorOperatingSystem,
          invalid_handle, hipErrorInvalidHandle, cudaErrorInvalidResourceHandle, illegal_state, hipErrorIllegalState,
          cudaErrorIllegalState, not_found, hipErrorNotFound, cudaErrorSymbolNotFound, not_ready, hipErrorNotReady,
          cudaErrorNotReady, illegal_address, hipErrorIllegalAddress, cudaErrorIllegalAddress,
          launch_out_of_resources, hipErrorLaunchOutOfResources, cudaErrorLaunchOutOfResources, launch_timeout,
          hipErrorLaunchTimeOut, cudaErrorLaunchTimeout, peer_access_already_enabled,
          hipErrorPeerAccessAlreadyEnabled, cudaErrorPeerAccessAlreadyEnabled, peer_access_not_enabled,
          hipErrorPeerAccessNotEnabled, cudaErrorPeerAccessNotEnabled, set_on_active_process,
          hipErrorSetOnActiveProcess, cudaErrorSetOnActiveProcess, context_is_destroyed, hipErrorContextIsDestroyed,
          cudaErrorContextIsDestroyed, assert, hipErrorAssert, cudaErrorAssert, host_memory_already_registered,
          hipErrorHostMemoryAlreadyRegistered, cudaErrorHostMemoryAlreadyRegistered, host_memory_not_registered,
          hipErrorHostMemoryNotRegistered, cudaErrorHostMemoryNotRegistered, launch_failure, hipErrorLaunchFailure,
          cudaErrorLaunchFailure, not_permitted, cudaErrorNotPermitted, not_supported, hipErrorNotSupported,
          cudaErrorNotSupported, stream_capture_unsupported, hipErrorStreamCaptureUnsupported,
          cudaErrorStreamCaptureUnsupported, stream_capture_invalidated, hipErrorStreamCaptureInvalidated,
          cudaErrorStreamCaptureInvalidated, stream_capture_merge, hipErrorStreamCaptureMerge,
          cudaErrorStreamCaptureMerge, stream_capture_unmatched, hipErrorStreamCaptureUnmatched,
          cudaErrorStreamCaptureUnmatched, stream_capture_unjoined, hipErrorStreamCaptureUnjoined,
          cudaErrorStreamCaptureUnjoined, stream_capture_isolation, hipErrorStreamCaptureIsolation,
          cudaErrorStreamCaptureIsolation, stream_capture_implicit, hipErrorStreamCaptureImplicit,
          cudaErrorStreamCaptureImplicit, captured_event, hipErrorCapturedEvent, cudaErrorCapturedEvent,
          stream_capture_wrong_thread, hipErrorStreamCaptureWrongThread, cudaErrorStreamCaptureWrongThread, unknown,
          hipErrorUnknown, cudaErrorUnknown, file_driver_not_initialized, hipFileDriverNotInitialized,
          CU_FILE_DRIVER_NOT_INITIALIZED, file_driver_invalid_properties, hipFileDriverInvalidProps,
          CU_FILE_DRIVER_INVALID_PROPS, file_driver_unsupported_limit, hipFileDriverUnsupportedLimit,
          CU_FILE_DRIVER_UNSUPPORTED_LIMIT, file_driver_version_mismatch, hipFileDriverVersionMismatch,
          CU_FILE_DRIVER_VERSION_MISMATCH, file_driver_version_read_error, hipFileDriverVersionReadError,
          CU_FILE_DRIVER_VERSION_READ_ERROR, file_driver_closing, hipFileDriverClosing, CU_FILE_DRIVER_CLOSING,
          file_platform_not_supported, hipFilePlatformNotSupported, CU_FILE_PLATFORM_NOT_SUPPORTED,
          file_io_not_supported, hipFileIONotSupported, CU_FILE_IO_NOT_SUPPORTED, file_device_not_supported,
          hipFileDeviceNotSupported, CU_FILE_DEVICE_NOT_SUPPORTED, file_driver_error, hipFileDriverError,
          CU_FILE_NVFS_DRIVER_ERROR, file_runtime_error, hipFileHipDriverError, CU_FILE_CUDA_DRIVER_ERROR,
          file_invalid_pointer, hipFileHipPointerInvalid, CU_FILE_CUDA_POINTER_INVALID, file_invalid_memory_type,
          hipFileHipMemoryTypeInvalid, CU_FILE_CUDA_MEMORY_TYPE_INVALID, file_pointer_range_error,
          hipFileHipPointerRangeError, CU_FILE_CUDA_POINTER_RANGE_ERROR, file_context_mismatch,
          hipFileHipContextMismatch, CU_FILE_CUDA_CONTEXT_MISMATCH, file_invalid_mapping_size,
          hipFileInvalidMappingSize, CU_FILE_INVALID_MAPPING_SIZE, file_invalid_mapping_range,
          hipFileInvalidMappingRange, CU_FILE_INVALID_MAPPING_RANGE, file_invalid_type, hipFileInvalidFileType,
          CU_FILE_INVALID_FILE_TYPE, file_invalid_open_flag, hipFileInvalidFileOpenFlag,
          CU_FILE_INVALID_FILE_OPEN_FLAG, file_direct_not_set, hipFileDIONotSet, CU_FILE_DIO_NOT_SET,
          file_invalid_value, hipFileInvalidValue, CU_FILE_INVALID_VALUE, file_memory_already_registered,
          hipFileMemoryAlreadyRegistered, CU_FILE_MEMORY_ALREADY_REGISTERED, file_memory_not_registered,
          hipFileMemoryNotRegistered, CU_FILE_MEMORY_NOT_REGISTERED, file_permission_denied, hipFilePermissionDenied,
          CU_FILE_PERMISSION_DENIED, file_driver_already_open, hipFileDriverAlreadyOpen, CU_FILE_DRIVER_ALREADY_OPEN,
          file_handle_not_registered, hipFileHandleNotRegistered, CU_FILE_HANDLE_NOT_REGISTERED,
          file_handle_already_registered, hipFileHandleAlreadyRegistered, CU_FILE_HANDLE_ALREADY_REGISTERED,
          file_device_not_found, hipFileDeviceNotFound, CU_FILE_DEVICE_NOT_FOUND, file_internal_error,
          hipFileInternalError, CU_FILE_INTERNAL_ERROR, file_new_descriptor_failed, hipFileGetNewFDFailed,
          CU_FILE_GETNEWFD_FAILED, file_driver_setup_error, hipFileDriverSetupError, CU_FILE_NVFS_SETUP_ERROR,
          file_io_disabled, hipFileIODisabled, CU_FILE_IO_DISABLED, file_batch_submit_failed,
          hipFileBatchSubmitFailed, CU_FILE_BATCH_SUBMIT_FAILED, file_memory_pinning_failed,
          hipFileGPUMemoryPinningFailed, CU_FILE_GPU_MEMORY_PINNING_FAILED, file_batch_full, hipFileBatchFull,
          CU_FILE_BATCH_FULL, file_async_not_supported, hipFileAsyncNotSupported, CU_FILE_ASYNC_NOT_SUPPORTED, EPERM,
          ENOENT, EINTR, EIO, ENXIO, EBADF, EAGAIN, ENOMEM, EACCES, EFAULT, EBUSY, EEXIST, ENODEV, ENOTDIR, EISDIR,
          EINVAL, ENFILE, EMFILE, EFBIG, ENOSPC, ESPIPE, EROFS, ENAMETOOLONG, ELOOP, EOVERFLOW, EOPNOTSUPP, EDQUOT]
  - sync_device
