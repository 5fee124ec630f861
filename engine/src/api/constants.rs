//! Flags and enumerators, under a portable name and each vendor's own.

use super::Backend;

#[derive(Debug)]
pub struct Constant {
    identifier: &'static str,
    hip: (&'static str, u32),
    cuda: (&'static str, u32),
}

impl Constant {
    /// The name that a scenario writes.
    pub fn portable(&self) -> String {
        self.identifier.to_ascii_lowercase()
    }

    pub fn spelling(&self, backend: Backend) -> String {
        backend.spell(self.hip.0, self.cuda.0)
    }

    /// `cpu` takes CUDA's numbers.
    pub const fn value(&self, backend: Backend) -> u32 {
        match backend {
            Backend::Hip => self.hip.1,
            Backend::Cuda | Backend::Cpu => self.cuda.1,
        }
    }

    /// Whether `name` is its portable name or either vendor's.
    pub fn is_called(&self, name: &str) -> bool {
        name == self.portable() || name == self.hip.0 || name == self.cuda.0
    }
}

macro_rules! constants {
    ($($group:ident { $($name:ident = $hip:ident $hip_value:literal, $cuda:ident $cuda_value:literal;)* })*) => {
        $(pub mod $group {
            use super::Constant;

            $(pub const $name: Constant = Constant {
                identifier: stringify!($name),
                hip: (stringify!($hip), $hip_value),
                cuda: (stringify!($cuda), $cuda_value),
            };)*

            pub const ALL: &[Constant] = &[$($name),*];
        })*

        #[cfg(all(test, feature = "check-hip-rows"))]
        super::hip_check::bind_numbers! { $($($hip = $hip_value;)*)* }
    };
}

constants! {
    device_flag {
        SCHEDULE_AUTO = hipDeviceScheduleAuto 0, cudaDeviceScheduleAuto 0;
        SCHEDULE_SPIN = hipDeviceScheduleSpin 1, cudaDeviceScheduleSpin 1;
        SCHEDULE_YIELD = hipDeviceScheduleYield 2, cudaDeviceScheduleYield 2;
        SCHEDULE_BLOCKING_SYNC = hipDeviceScheduleBlockingSync 4, cudaDeviceScheduleBlockingSync 4;
        MAP_HOST = hipDeviceMapHost 8, cudaDeviceMapHost 8;
    }
    stream_flag {
        DEFAULT = hipStreamDefault 0, cudaStreamDefault 0;
        NON_BLOCKING = hipStreamNonBlocking 1, cudaStreamNonBlocking 1;
    }
    limit {
        STACK_SIZE = hipLimitStackSize 0, cudaLimitStackSize 0;
        PRINTF_FIFO_SIZE = hipLimitPrintfFifoSize 1, cudaLimitPrintfFifoSize 1;
        MALLOC_HEAP_SIZE = hipLimitMallocHeapSize 2, cudaLimitMallocHeapSize 2;
    }
    wait_condition {
        AT_LEAST = hipStreamWaitValueGte 0, CU_STREAM_WAIT_VALUE_GEQ 0;
        EQUAL = hipStreamWaitValueEq 1, CU_STREAM_WAIT_VALUE_EQ 1;
        AND = hipStreamWaitValueAnd 2, CU_STREAM_WAIT_VALUE_AND 2;
        NOR = hipStreamWaitValueNor 3, CU_STREAM_WAIT_VALUE_NOR 3;
    }
    capture_mode {
        GLOBAL = hipStreamCaptureModeGlobal 0, cudaStreamCaptureModeGlobal 0;
        THREAD_LOCAL = hipStreamCaptureModeThreadLocal 1, cudaStreamCaptureModeThreadLocal 1;
        RELAXED = hipStreamCaptureModeRelaxed 2, cudaStreamCaptureModeRelaxed 2;
    }
    capture_status {
        NONE = hipStreamCaptureStatusNone 0, cudaStreamCaptureStatusNone 0;
        ACTIVE = hipStreamCaptureStatusActive 1, cudaStreamCaptureStatusActive 1;
        INVALIDATED = hipStreamCaptureStatusInvalidated 2, cudaStreamCaptureStatusInvalidated 2;
    }
    instantiate_flag {
        AUTO_FREE_ON_LAUNCH = hipGraphInstantiateFlagAutoFreeOnLaunch 1, cudaGraphInstantiateFlagAutoFreeOnLaunch 1;
        USE_NODE_PRIORITY = hipGraphInstantiateFlagUseNodePriority 8, cudaGraphInstantiateFlagUseNodePriority 8;
    }
    function_attribute {
        MAX_THREADS_PER_BLOCK = HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK 0, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK 0;
        SHARED_BYTES = HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES 1, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES 1;
        CONSTANT_BYTES = HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES 2, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES 2;
        LOCAL_BYTES = HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES 3, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES 3;
        REGISTERS = HIP_FUNC_ATTRIBUTE_NUM_REGS 4, CU_FUNC_ATTRIBUTE_NUM_REGS 4;
        MAX_DYNAMIC_SHARED_BYTES =
            HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES 8, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES 8;
        PREFERRED_SHARED_CARVEOUT =
            HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT 9, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT 9;
    }
    registered_attribute {
        MAX_DYNAMIC_SHARED_BYTES =
            hipFuncAttributeMaxDynamicSharedMemorySize 8, cudaFuncAttributeMaxDynamicSharedMemorySize 8;
        PREFERRED_SHARED_CARVEOUT =
            hipFuncAttributePreferredSharedMemoryCarveout 9, cudaFuncAttributePreferredSharedMemoryCarveout 9;
    }
    event_flag {
        DEFAULT = hipEventDefault 0, cudaEventDefault 0;
        BLOCKING_SYNC = hipEventBlockingSync 1, cudaEventBlockingSync 1;
        DISABLE_TIMING = hipEventDisableTiming 2, cudaEventDisableTiming 2;
        INTERPROCESS = hipEventInterprocess 4, cudaEventInterprocess 4;
    }
    host_flag {
        DEFAULT = hipHostMallocDefault 0, cudaHostAllocDefault 0;
        PORTABLE = hipHostMallocPortable 1, cudaHostAllocPortable 1;
        MAPPED = hipHostMallocMapped 2, cudaHostAllocMapped 2;
        WRITE_COMBINED = hipHostMallocWriteCombined 4, cudaHostAllocWriteCombined 4;
    }
    attach_flag {
        GLOBAL = hipMemAttachGlobal 1, cudaMemAttachGlobal 1;
        HOST = hipMemAttachHost 2, cudaMemAttachHost 2;
    }
    register_flag {
        DEFAULT = hipHostRegisterDefault 0, cudaHostRegisterDefault 0;
        PORTABLE = hipHostRegisterPortable 1, cudaHostRegisterPortable 1;
        MAPPED = hipHostRegisterMapped 2, cudaHostRegisterMapped 2;
        READ_ONLY = hipHostRegisterReadOnly 8, cudaHostRegisterReadOnly 8;
    }
    ipc_flag {
        LAZY_ENABLE_PEER_ACCESS = hipIpcMemLazyEnablePeerAccess 1, cudaIpcMemLazyEnablePeerAccess 1;
    }
    advice {
        SET_READ_MOSTLY = hipMemAdviseSetReadMostly 1, cudaMemAdviseSetReadMostly 1;
        UNSET_READ_MOSTLY = hipMemAdviseUnsetReadMostly 2, cudaMemAdviseUnsetReadMostly 2;
        SET_PREFERRED_LOCATION = hipMemAdviseSetPreferredLocation 3, cudaMemAdviseSetPreferredLocation 3;
        UNSET_PREFERRED_LOCATION = hipMemAdviseUnsetPreferredLocation 4, cudaMemAdviseUnsetPreferredLocation 4;
        SET_ACCESSED_BY = hipMemAdviseSetAccessedBy 5, cudaMemAdviseSetAccessedBy 5;
        UNSET_ACCESSED_BY = hipMemAdviseUnsetAccessedBy 6, cudaMemAdviseUnsetAccessedBy 6;
    }
    pool_attribute {
        REUSE_FOLLOW_EVENT_DEPENDENCIES = hipMemPoolReuseFollowEventDependencies 1, cudaMemPoolReuseFollowEventDependencies 1;
        REUSE_ALLOW_OPPORTUNISTIC = hipMemPoolReuseAllowOpportunistic 2, cudaMemPoolReuseAllowOpportunistic 2;
        REUSE_ALLOW_INTERNAL_DEPENDENCIES = hipMemPoolReuseAllowInternalDependencies 3, cudaMemPoolReuseAllowInternalDependencies 3;
        RELEASE_THRESHOLD = hipMemPoolAttrReleaseThreshold 4, cudaMemPoolAttrReleaseThreshold 4;
        RESERVED = hipMemPoolAttrReservedMemCurrent 5, cudaMemPoolAttrReservedMemCurrent 5;
        RESERVED_HIGH = hipMemPoolAttrReservedMemHigh 6, cudaMemPoolAttrReservedMemHigh 6;
        USED = hipMemPoolAttrUsedMemCurrent 7, cudaMemPoolAttrUsedMemCurrent 7;
        USED_HIGH = hipMemPoolAttrUsedMemHigh 8, cudaMemPoolAttrUsedMemHigh 8;
    }
    direction {
        HOST_TO_HOST = hipMemcpyHostToHost 0, cudaMemcpyHostToHost 0;
        HOST_TO_DEVICE = hipMemcpyHostToDevice 1, cudaMemcpyHostToDevice 1;
        DEVICE_TO_HOST = hipMemcpyDeviceToHost 2, cudaMemcpyDeviceToHost 2;
        DEVICE_TO_DEVICE = hipMemcpyDeviceToDevice 3, cudaMemcpyDeviceToDevice 3;
        DEFAULT = hipMemcpyDefault 4, cudaMemcpyDefault 4;
    }
    attribute {
        MAX_THREADS_PER_BLOCK = hipDeviceAttributeMaxThreadsPerBlock 56, cudaDevAttrMaxThreadsPerBlock 1;
        MAX_BLOCK_X = hipDeviceAttributeMaxBlockDimX 26, cudaDevAttrMaxBlockDimX 2;
        MAX_BLOCK_Y = hipDeviceAttributeMaxBlockDimY 27, cudaDevAttrMaxBlockDimY 3;
        MAX_BLOCK_Z = hipDeviceAttributeMaxBlockDimZ 28, cudaDevAttrMaxBlockDimZ 4;
        MAX_GRID_X = hipDeviceAttributeMaxGridDimX 29, cudaDevAttrMaxGridDimX 5;
        MAX_GRID_Y = hipDeviceAttributeMaxGridDimY 30, cudaDevAttrMaxGridDimY 6;
        MAX_GRID_Z = hipDeviceAttributeMaxGridDimZ 31, cudaDevAttrMaxGridDimZ 7;
        MAX_SHARED_MEMORY_PER_BLOCK = hipDeviceAttributeMaxSharedMemoryPerBlock 74, cudaDevAttrMaxSharedMemoryPerBlock 8;
        WARP_SIZE = hipDeviceAttributeWarpSize 87, cudaDevAttrWarpSize 10;
        MULTIPROCESSOR_COUNT = hipDeviceAttributeMultiprocessorCount 63, cudaDevAttrMultiProcessorCount 16;
        MAX_THREADS_PER_MULTIPROCESSOR = hipDeviceAttributeMaxThreadsPerMultiProcessor 57, cudaDevAttrMaxThreadsPerMultiProcessor 39;
        L2_CACHE_SIZE = hipDeviceAttributeL2CacheSize 19, cudaDevAttrL2CacheSize 38;
        INTEGRATED = hipDeviceAttributeIntegrated 16, cudaDevAttrIntegrated 18;
        CAN_MAP_HOST_MEMORY = hipDeviceAttributeCanMapHostMemory 3, cudaDevAttrCanMapHostMemory 19;
        CONCURRENT_KERNELS = hipDeviceAttributeConcurrentKernels 8, cudaDevAttrConcurrentKernels 31;
        MANAGED_MEMORY = hipDeviceAttributeManagedMemory 24, cudaDevAttrManagedMemory 83;
        CONCURRENT_MANAGED_ACCESS = hipDeviceAttributeConcurrentManagedAccess 9, cudaDevAttrConcurrentManagedAccess 89;
        MEMORY_POOLS_SUPPORTED = hipDeviceAttributeMemoryPoolsSupported 88, cudaDevAttrMemoryPoolsSupported 115;
        COMPUTE_CAPABILITY_MAJOR = hipDeviceAttributeComputeCapabilityMajor 23, cudaDevAttrComputeCapabilityMajor 75;
        COMPUTE_CAPABILITY_MINOR = hipDeviceAttributeComputeCapabilityMinor 61, cudaDevAttrComputeCapabilityMinor 76;
        PCI_BUS_ID = hipDeviceAttributePciBusId 67, cudaDevAttrPciBusId 33;
    }
}
