name: contexts-stack
description: A thread has a stack of contexts, and works in the one on top.
tags: [conformance, contexts]

steps:
  - hipCtxGetCurrent: current
  - assert: backend == "hip" or current == null
  - hipCtxCreate: [first, hipDeviceScheduleYield, 0]
  - cuCtxCreate: [second, null, 0, devices - 1]
  - {when: backend == "hip", hipCtxSetCurrent: second}  # HIP pushes a new context, and goes on with the old one
  - hipCtxGetCurrent: current
  - hipCtxGetDevice: device
  - hipGetDevice: same_device
  - assert: [current == second, device == devices - 1, same_device == device]
  - hipCtxPopCurrent: popped
  - {when: backend == "hip", hipCtxSetCurrent: first}  # nor does a pop change HIP's current one
  - hipCtxGetCurrent: current
  - assert: [popped == second, current == first]
  - hipCtxPushCurrent: second
  - hipCtxSetCurrent: first  # takes the place of the top one
  - hipCtxPopCurrent: popped
  - hipCtxGetCurrent: current
  - assert: [popped == first, current == first]

  - {hipCtxGetFlags: flags, expect: {hip: not_supported}}
  - {hipCtxGetApiVersion: [first, version], expect: {hip: not_supported}}
  - {hipCtxSetCacheConfig: hipFuncCachePreferL1, expect: {hip: not_supported}}
  - {hipCtxGetCacheConfig: cache, expect: {hip: not_supported}}
  - {hipCtxSetSharedMemConfig: hipSharedMemBankSizeFourByte, expect: {hip: not_supported}}
  - hipCtxGetSharedMemConfig: banks
  - when: backend != "hip"
    assert: [flags == hipDeviceScheduleYield, version == 3020, cache == hipFuncCachePreferL1, banks == hipSharedMemBankSizeFourByte]
  - {hipCtxGetFlags: [null], expect: {hip: not_supported, otherwise: invalid_value}}
  - {hipCtxGetApiVersion: [first, null], expect: {hip: not_supported, otherwise: invalid_value}}
  - {hipCtxSetCacheConfig: 99, expect: {hip6.3: not_supported, otherwise: invalid_value}}
  - {hipCtxGetCacheConfig: [null], expect: {hip: not_supported, otherwise: invalid_value}}
  - {hipCtxSetSharedMemConfig: 99, expect: {hip: not_supported, otherwise: invalid_value}}
  - {hipCtxGetSharedMemConfig: [null], expect: invalid_value, when: backend != "hip"}  # HIP crashes

  - hipMalloc: [dev, 1KiB]
  - hipHostMalloc: [host, 1KiB, 0]
  - hipMemsetAsync: [dev, 7, 1KiB, default]
  - hipMemcpyAsync: [host, dev, 1KiB, hipMemcpyDeviceToHost, default]
  - {hipCtxSynchronize: [], expect: {hip: not_supported}}
  - {when: backend == "hip", sync_device: }
  - check: {buffer: host, equals: 7}

  - {hipCtxCreate: [null, 0, 0], expect: invalid_value, when: backend != "hip"}  # HIP crashes
  - {hipCtxCreate: [other, 0, 99], expect: {hip: invalid_value, otherwise: invalid_device}}
  - {hipCtxCreate: [other, 3, 0], expect: invalid_value, when: backend != "hip"}  # HIP takes any flags
  - {hipCtxGetCurrent: [null], expect: invalid_value, when: backend != "hip"}  # HIP crashes
  - {hipCtxGetDevice: [null], expect: invalid_value}
  - {hipCtxPushCurrent: [null], expect: {hip: invalid_context, otherwise: invalid_value}}
  - {hipCtxDestroy: [null], expect: invalid_value}

  # On CUDA a context takes its memory with it. HIP's contexts are only names for its devices.
  - hipCtxDestroy: second
  - hipCtxDestroy: first
  - when: backend != "hip"
    steps:
      - hipCtxGetCurrent: current
      - assert: current == null
      - {hipCtxPopCurrent: popped, expect: invalid_context}
      - {hipCtxGetDevice: device, expect: invalid_context}
      - {hipCtxSynchronize: [], expect: invalid_context}
      - hipCtxSetCurrent: [null]
      - {hipPointerGetAttributes: [attributes, dev], racy: true}
      - assert: attributes.type == hipMemoryTypeUnregistered
