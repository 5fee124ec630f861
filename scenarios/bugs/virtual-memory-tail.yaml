# https://github.com/ROCm/rocm-systems/issues/2516
description: Access can be set on each new piece at the tail of a growing virtual range.
tags: [bugs, memory]
known_failures:
  - {when: backend == "hip" and runtime_version == 702, verdict: fail, reason: HIP refuses a later piece if the pieces differ in size}
params: {pieces: [2, 1, 4, 3, 1]}

buffers: {host: {size: 4KiB, memory: pinned}}

steps:
  - hipMemGetAllocationGranularity:
      - unit
      - &properties {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice, id: 0}}
      - hipMemAllocationGranularityRecommended
  - hipMemAddressReserve: [range, 16 * unit, 0, null, 0]
  - let: {used: 0}
  - repeat: {over: pieces, index: n}
    steps:
      - hipMemCreate: [piece, n * unit, *properties, 0]
      - hipMemMap: [range + used, n * unit, 0, piece, 0]
      - hipMemRelease: piece
      - hipMemSetAccess: [range + used, n * unit, [{location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
      - memset: {buffer: range + used, size: n * unit, value: n}
      - memcpy: {to: host, from: range + used, size: 4KiB}
      - check: {buffer: host, equals: n}
      - let: {used: used + n * unit}
