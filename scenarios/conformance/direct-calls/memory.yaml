name: direct-memory
description: Memory, pools and their structs, called by either vendor's names.
tags: [conformance, direct-calls, memory, pools]

streams: [s]

steps:
  - hipMalloc: [dev, 4KiB]
  - cudaHostAlloc: [host, 4KiB, cudaHostAllocPortable | hipHostMallocMapped]
  - assert: len(dev) == 4KiB and dev + 16 != dev and host != null
  - hipMemsetD32: [dev, 0x01020304, 1024]
  - cuMemsetD8: [dev + 2KiB, 255, 2KiB]
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: u32, equals: "if(element < 512, 0x01020304, 0xffffffff)"}

  - hipPointerGetAttributes: [attributes, dev + 16]
  - assert: attributes.type == hipMemoryTypeDevice and attributes.device == 0
  - assert: attributes.devicePointer == dev + 16
  - {assert: attributes.isManaged == 0, when: backend == "hip"}
  - hipMemset: [attributes.devicePointer, 0, 4]
  - hipHostGetDevicePointer: [seen, host + 1KiB, 0]
  - assert: len(seen) == 3KiB

  - hipDeviceGetAttribute: [warp, hipDeviceAttributeWarpSize, 0]
  - cudaDeviceGetAttribute: [same, cudaDevAttrWarpSize, 0]
  - assert: warp == same and warp >= 32
  - {hipMemcpy: [host, dev, 4, 99], expect: invalid_memcpy_direction}
  - hipMemGetInfo: [free, total]
  - assert: free > 0 and free <= total

  - hipMemPoolCreate:
      - pool
      - {allocType: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice, id: 0}}
  - hipDeviceGetDefaultMemPool: [usual, 0]
  - assert: pool != usual
  - hipMemPoolSetAttribute: [pool, hipMemPoolReuseAllowOpportunistic, 0]
  - hipMemPoolGetAttribute: [pool, hipMemPoolReuseAllowOpportunistic, is_allowed]
  - hipMallocFromPoolAsync: [pooled, 1MiB, pool, s]
  - hipMemPoolGetAttribute: [pool, cudaMemPoolAttrUsedMemCurrent, used]
  - assert: is_allowed == 0 and used >= 1MiB
  - hipFreeAsync: [pooled, s]
  - sync: s
  - hipMemPoolDestroy: pool
  - {hipMemPoolCreate: [pool, {allocType: hipMemAllocationTypePinned}], expect: invalid_value}

  # CUDA 13 takes a location where the others take a device's index. Both forms run everywhere.
  - hipMallocManaged: [managed, 64KiB, hipMemAttachGlobal]
  - hipMemPrefetchAsync: [managed, 64KiB, 0, s]
  - hipMemPrefetchAsync: [managed, 64KiB, hipCpuDeviceId, s]
  - cudaMemPrefetchAsync: [managed, 64KiB, {type: cudaMemLocationTypeDevice, id: 0}, 0, s]
  - cudaMemPrefetchAsync: [managed, 64KiB, {type: cudaMemLocationTypeHost}, 0, s]
  - hipGetDevice: current
  - cudaMemAdvise: [managed, 64KiB, cudaMemAdviseSetPreferredLocation, current]
  - cudaMemAdvise: [managed, 64KiB, hipMemAdviseUnsetPreferredLocation, {type: cudaMemLocationTypeDevice, id: current}]
  - sync: s

  - hipFree: managed
  - free: dev
  - hipHostFree: host
