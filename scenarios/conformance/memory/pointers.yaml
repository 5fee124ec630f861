description: The runtime knows the range, the kind and the flags of the memory that an address lies in.
tags: [conformance, memory]
extends: ../shared.yaml
stall: 10s
params:
  is_hip: backend == "hip"

streams: [s]
buffers:
  dev: {size: 5000}
  host: {size: 8KiB, memory: pinned}
  shared: {size: 8KiB, memory: managed}
  plain: {size: 8KiB, memory: pageable}

steps:
  - hipMemGetAddressRange: [start, size, dev + 16]
  - assert: start == dev and size == 5000
  - {hipMemGetAddressRange: [start, size, plain], expect: not_found}

  - hipPointerGetAttribute: [base, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, dev + 16]
  - hipPointerGetAttribute: [bytes, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, dev + 16]
  - hipPointerGetAttribute: [on_device, HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, dev + 16]
  - hipPointerGetAttribute: [on_host, HIP_POINTER_ATTRIBUTE_HOST_POINTER, host + 16]
  - assert: base == dev and bytes == 5000 and on_device == dev + 16 and on_host == host + 16
  - hipPointerGetAttribute: [of_dev, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, dev]
  - hipPointerGetAttribute: [of_host, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, host]
  - assert: of_dev == CU_MEMORYTYPE_DEVICE and of_host == CU_MEMORYTYPE_HOST
  - hipPointerGetAttribute: [id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, dev]
  - hipPointerGetAttribute: [same_id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, dev + 16]
  - hipPointerGetAttribute: [other_id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, host]
  - assert: id == same_id and id != other_id
  - hipPointerGetAttribute: [can_share, HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE, dev]
    expect: {hip6: not_supported}
  - hipPointerGetAttribute: [can_share_managed, HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE, shared]
    expect: {hip6: not_supported}
  - {assert: can_share == 1 and can_share_managed == 0, when: not is_hip or runtime_version >= 700}
  - hipMallocAsync: [pooled, 4KiB, s]
  - sync: s
  - hipDeviceGetDefaultMemPool: [usual, 0]
  - {hipPointerGetAttribute: [pool, HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, pooled], expect: {hip: not_supported}}
  - {assert: pool == usual, when: not is_hip}
  - hipFreeAsync: [pooled, s]
  - {hipPointerGetAttribute: [on_host, HIP_POINTER_ATTRIBUTE_HOST_POINTER, dev], expect: invalid_value}
  - {hipPointerGetAttribute: [bytes, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, plain], expect: invalid_value}
  - {hipPointerGetAttribute: [null, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, dev], expect: invalid_value}
  - {hipPointerGetAttribute: [nothing, 99, dev], expect: invalid_value}

  - hipDrvPointerGetAttributes:
      [3, &three [HIP_POINTER_ATTRIBUTE_IS_MANAGED, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, HIP_POINTER_ATTRIBUTE_MAPPED],
       [is_managed, device, is_mapped], shared]
  - assert: is_managed == 1 and device == 0 and is_mapped == 1
  - hipDrvPointerGetAttributes: [3, *three, [is_managed, device, is_mapped], plain]
  - assert: is_managed == 0 and device == -2 and is_mapped == 0
  - {hipDrvPointerGetAttributes: [0, *three, [is_managed, device, is_mapped], dev], expect: invalid_value}

  # A memset of device memory blocks once this is set, except on HIP.
  - hipPointerSetAttribute: [1, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, dev]
  - hipPointerGetAttribute: [is_synchronous, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, dev]
  - assert: is_synchronous == 1
  - {use: hold, with: {stream: s, blocks: not is_hip}}
  - hipMemset: [dev, 0, 16]
  - {use: let_go, with: {stream: s, blocks: not is_hip}}
  - hipPointerSetAttribute: [0, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, dev]
  - hipPointerGetAttribute: [is_synchronous, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, dev]
  - assert: is_synchronous == 0
  - {hipPointerSetAttribute: [1, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, dev], expect: invalid_value}
  - {hipPointerSetAttribute: [1, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, plain], expect: {hip: invalid_device_pointer, otherwise: invalid_value}}

  - hipHostAlloc: [combined, 64, hipHostMallocMapped | hipHostMallocWriteCombined]
  - hipHostGetFlags: [flags, combined]
  - assert: flags == hipHostMallocMapped + hipHostMallocWriteCombined
  - hipFreeHost: combined
  - cuMemHostAlloc: [portable, 64, CU_MEMHOSTALLOC_PORTABLE]
  - hipHostGetFlags: [flags, portable]
  - assert: flags == if(is_hip, hipHostMallocPortable, hipHostMallocMapped)
  - cuMemFreeHost: portable
  - {hipHostGetFlags: [flags, plain], expect: invalid_value}
  - {hipHostGetFlags: [null, host], expect: invalid_value}

  - hipMallocHost: [first, 64]
  - hipMemAllocHost: [second, 64]
  - hipMemset: [first, 3, 64]
  - hipMemcpy: [second, first, 64, hipMemcpyDefault]
  - check: {buffer: second, equals: 3}
  - hipFreeHost: first
  - hipFreeHost: second
  - {hipMallocHost: [null, 64], expect: invalid_value}
  - {hipMemAllocHost: [null, 64], expect: invalid_value}
  - {cuMemFreeHost: plain, expect: invalid_value}

  # Memory belongs to the context that it was allocated in, and ends with it. A HIP context is only a device.
  - {hipPointerGetAttribute: [owner, HIP_POINTER_ATTRIBUTE_CONTEXT, dev], expect: {hip6.3: not_supported}}
  - when: not is_hip
    steps:
      - hipCtxGetCurrent: primary
      - assert: owner == primary
      - hipCtxCreate: [created, 0, 0]
      - hipMalloc3D: [cube, [16, 2, 2]]
      - hipPointerGetAttribute: [owner, HIP_POINTER_ATTRIBUTE_CONTEXT, cube.ptr]
      - assert: owner == created
      - hipCtxDestroy: created
      - {hipPointerGetAttribute: [bytes, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, cube.ptr], expect: invalid_value, when: backend == "cpu"}

  - when: backend != "cuda"
    steps:
      - hipExtMallocWithFlags: [flagged, 300, 0]
      - hipMemPtrGetInfo: [flagged, size]
      - assert: size == 300
      - hipFree: flagged
      - {hipExtMallocWithFlags: [null, 300, 0], expect: invalid_value}
      - {hipMemPtrGetInfo: [plain, size], expect: invalid_value}
