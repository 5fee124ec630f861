name: devices-settings
description: A device keeps its flags and its preferences.
tags: [conformance, devices]

steps:
  - {hipSetValidDevices: [[0], 1], expect: {hip6: not_supported}}
  - hipGetDevice: device
  - assert: device == 0
  - {hipSetValidDevices: [[99], 1], expect: {hip6: not_supported, otherwise: invalid_device}}
  - {hipSetValidDevices: [null, 1], expect: {hip6: not_supported, otherwise: invalid_value}}

  - hipSetDeviceFlags: hipDeviceScheduleYield
  - hipGetDeviceFlags: flags
  - assert: flags == hipDeviceScheduleYield | if(backend == "hip", 0, hipDeviceMapHost)
  - {hipGetDeviceFlags: [null], expect: invalid_value}

  - hipDeviceGetCacheConfig: cache
  - assert: cache == hipFuncCachePreferNone
  - hipDeviceSetCacheConfig: hipFuncCachePreferShared
  - hipDeviceGetCacheConfig: cache
  - assert: cache == if(backend == "hip", hipFuncCachePreferNone, hipFuncCachePreferShared)
  - {hipDeviceSetCacheConfig: 99, expect: {hip6.3: success, otherwise: invalid_value}}
  - {hipDeviceGetCacheConfig: [null], expect: invalid_value}

  # No GPU of today has banks of eight bytes.
  - hipDeviceSetSharedMemConfig: hipSharedMemBankSizeEightByte
  - hipDeviceGetSharedMemConfig: banks
  - assert: banks == hipSharedMemBankSizeFourByte
  - {hipDeviceSetSharedMemConfig: 99, expect: invalid_value}
  - {hipDeviceGetSharedMemConfig: [null], expect: invalid_value}

  - cuCtxGetLimit: [stack, CU_LIMIT_STACK_SIZE]
  - hipDeviceGetLimit: [same_stack, hipLimitStackSize]
  - cuCtxGetStreamPriorityRange: [least, greatest]
  - assert: [stack == same_stack, greatest < least]
  - {cuCtxGetLimit: [null, CU_LIMIT_STACK_SIZE], expect: invalid_value}

  - {hipDeviceGetP2PAttribute: [supported, hipDevP2PAttrAccessSupported, 0, 0], expect: invalid_device}
  - when: devices > 1
    steps:
      - hipDeviceGetP2PAttribute: [supported, hipDevP2PAttrAccessSupported, 0, 1]
      - hipDeviceCanAccessPeer: [can, 0, 1]
      - assert: supported == can
      - when: backend == "hip"
        steps: [hipExtGetLinkTypeAndHopCount: [0, 1, link, hops], assert: hops >= 1]
