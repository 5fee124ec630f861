name: virtual-memory-errors
description: The virtual memory functions refuse a bad size, flag, location or handle, and a range that cuts a mapping.
tags: [conformance, memory, virtual-memory, errors]
params:
  is_hip: backend == "hip"

streams: [s]
buffers:
  dev: {size: 4KiB}
  host: {size: 4KiB, memory: pinned}

steps:
  - hipMemGetAllocationGranularity:
      [unit, &on_device {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice, id: 0}},
       hipMemAllocationGranularityRecommended]
  - {hipMemGetAllocationGranularity: [null, *on_device, 0], expect: invalid_value}
  - {hipMemGetAllocationGranularity: [other, null, 0], expect: invalid_value}
  - {hipMemGetAllocationGranularity: [other, *on_device, 2], expect: invalid_value}

  - {hipMemAddressReserve: [null, unit, 0, null, 0], expect: invalid_value}
  - {hipMemAddressReserve: [range, 0, 0, null, 0], expect: {hip6: out_of_memory, otherwise: invalid_value}}
  - {hipMemAddressReserve: [range, 100, 0, null, 0], expect: {hip6: out_of_memory, otherwise: invalid_value}}
  - {hipMemAddressReserve: [range, unit, 3, null, 0], expect: {hip6: out_of_memory, otherwise: invalid_value}}
  - {hipMemAddressReserve: [range, unit, 0, null, 1], expect: invalid_value}

  - {hipMemCreate: [null, unit, *on_device, 0], expect: invalid_value}
  - {hipMemCreate: [piece, 0, *on_device, 0], expect: invalid_value}
  - {hipMemCreate: [piece, 100, *on_device, 0], expect: invalid_value}
  - {hipMemCreate: [piece, unit, null, 0], expect: invalid_value}
  - {hipMemCreate: [piece, unit, *on_device, 1], expect: invalid_value}
  - {hipMemCreate: [piece, unit, {location: *device}, 0], expect: invalid_value}
  - {hipMemCreate: [piece, unit, {<<: *on_device, location: &absent {type: hipMemLocationTypeDevice, id: 99}}, 0], expect: {hip6: invalid_value, otherwise: invalid_device}}
  - {hipMemCreate: [piece, 4TiB, *on_device, 0], expect: out_of_memory}
  - {hipMemRelease: null, expect: invalid_value}
  - {hipMemGetAllocationPropertiesFromHandle: [properties, null], expect: invalid_value}

  - hipMemAddressReserve: [range, 4 * unit, 0, null, 0]
  - hipMemCreate: [piece, 2 * unit, *on_device, 0]
  - {hipMemSetAccess: [range, unit, [&writable {location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1], expect: invalid_value}
  - {hipMemGetAccess: [access, *device, range], expect: invalid_value}
  - {hipMemRetainAllocationHandle: [again, range], expect: invalid_value}
  - {hipMemRetainAllocationHandle: [again, dev], expect: invalid_value, when: not is_hip}  # HIP crashes
  - {hipMemMap: [null, 2 * unit, 0, piece, 0], expect: invalid_value}
  - {hipMemMap: [range, 0, 0, piece, 0], expect: invalid_value}
  - {hipMemMap: [range, 2 * unit, 0, null, 0], expect: invalid_value}
  - {hipMemMap: [range, 2 * unit, 0, piece, 1], expect: invalid_value}
  - {hipMemMap: [range, unit, unit, piece, 0], expect: {hip: invalid_value, otherwise: not_supported}}
  - {hipMemMap: [range, unit, 0, piece, 0], expect: not_supported, when: not is_hip}

  - hipMemMap: [range, 2 * unit, 0, piece, 0]
  - {hipMemMap: [range + unit, 2 * unit, 0, piece, 0], expect: invalid_value, when: not is_hip}
  - {hipMemSetAccess: [range, unit, [*writable], 1], expect: {hip6: success, otherwise: invalid_value}}
  - {hipMemSetAccess: [range, 3 * unit, [*writable], 1], expect: invalid_value}
  - {hipMemSetAccess: [range, 2 * unit, [*writable], 0], expect: invalid_value}
  - {hipMemSetAccess: [range, 2 * unit, [{<<: *writable, location: *absent}], 1], expect: invalid_value}
  - {hipMemGetAccess: [access, *absent, range], expect: {hip: invalid_value, otherwise: invalid_device}}
  - {hipMemGetAccess: [null, *device, range], expect: invalid_value}
  - {hipMemUnmap: [null, unit], expect: invalid_value}
  - {hipMemUnmap: [range, 0], expect: invalid_value}
  - {hipMemUnmap: [range, unit], expect: invalid_value, when: not is_hip or runtime_version >= 700}  # HIP 6 unmaps
  - {hipMemAddressFree: [null, unit], expect: invalid_value}
  - {hipMemAddressFree: [range, 0], expect: invalid_value}

  # These are not tried on HIP, where the device would touch the memory.
  - when: not is_hip
    steps:
      - {hipMemAddressFree: [range, 4 * unit], expect: invalid_value}
      - {hipFree: range, expect: invalid_value}
      - hipMemSetAccess: [range, 2 * unit, [{location: *device, flags: hipMemAccessFlagsProtNone}], 1]
      - {hipMemcpy: [host, range, 16, hipMemcpyDefault], expect: invalid_value}
      - hipMemSetAccess: [range, 2 * unit, [{location: *device, flags: hipMemAccessFlagsProtRead}], 1]
      - {hipMemcpyAsync: [range, host, 16, hipMemcpyDefault, s], expect: invalid_value}
      - {hipMemcpy: [host, range + (2 * unit - 8), 16, hipMemcpyDefault], expect: invalid_value}
      - {hipMemcpy: [range + 2 * unit, host, 16, hipMemcpyHostToDevice], expect: invalid_value}

  - hipMemUnmap: [range, 2 * unit]
  - hipMemRelease: piece
  - hipMemAddressFree: [range, 4 * unit]
