name: contexts-primary
description: A device's primary context lives while somebody retains it, and is the one that the runtime works in.
tags: [conformance, contexts]

routines:
  is_active:
    params: [wanted]
    steps:
      - hipDevicePrimaryCtxGetState: [0, flags, active]
      - assert: backend == "hip" or active == wanted

steps:
  - {use: is_active, with: {wanted: 0}}
  - hipGetDevice: device
  - hipGetDeviceProperties: [properties, 0]
  - {use: is_active, with: {wanted: 0}}
  - {hipDevicePrimaryCtxRelease: 0, expect: {hip: success, otherwise: invalid_context}}
  - {hipDevicePrimaryCtxSetFlags: [0, hipDeviceScheduleSpin], expect: {hip: context_already_in_use}}
  - hipDevicePrimaryCtxRetain: [primary, 0]
  - hipDevicePrimaryCtxRetain: [again, 0]
  - hipDevicePrimaryCtxGetState: [0, flags, active]
  - assert: [primary == again, backend == "hip" or flags == hipDeviceScheduleSpin]
  - hipDevicePrimaryCtxRelease: 0
  - {use: is_active, with: {wanted: 1}}
  - hipDevicePrimaryCtxRelease: 0
  - {use: is_active, with: {wanted: 0}}

  - hipMalloc: [dev, 1KiB]
  - hipCtxGetCurrent: current
  - assert: current == primary
  - {use: is_active, with: {wanted: 1}}
  - {hipCtxDestroy: primary, expect: {hip: success, otherwise: invalid_context}}
  - hipDevicePrimaryCtxReset: 0
  - {use: is_active, with: {wanted: 0}}
  - set_device: 0
  - hipPointerGetAttributes: [attributes, dev]
  - assert: attributes.type == if(backend == "hip", hipMemoryTypeDevice, hipMemoryTypeUnregistered)

  - {hipDevicePrimaryCtxGetState: [99, flags, active], expect: invalid_device}
  - {hipDevicePrimaryCtxRetain: [other, 99], expect: invalid_device}
  - {hipDevicePrimaryCtxRetain: [null, 0], expect: invalid_value}
  - {hipDevicePrimaryCtxRelease: 99, expect: invalid_device}
  - {hipDevicePrimaryCtxReset: 99, expect: {hip: success, otherwise: invalid_device}}
  - {hipDevicePrimaryCtxSetFlags: [99, 0], expect: invalid_device}
  - {hipDevicePrimaryCtxSetFlags: [0, 3], expect: {hip: context_already_in_use, otherwise: invalid_value}}

  - hipDevicePrimaryCtxRetain: [primary, 0]
  - {hipCtxEnablePeerAccess: [primary, 0], expect: {hip: success, otherwise: peer_access_unsupported}}
  - {hipCtxDisablePeerAccess: primary, expect: {hip: success, otherwise: peer_access_not_enabled}}
  - when: devices > 1
    steps:
      - hipDevicePrimaryCtxRetain: [peer, 1]
      - hipCtxEnablePeerAccess: [peer, 0]
      - hipCtxDisablePeerAccess: peer
