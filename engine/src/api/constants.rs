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
