description: gfx942 has no arrays, and only it can change its scratch limit.
requires: runtime_version >= 700

steps:
  - {hipMallocArray: [a, {x: 8}, 16, 16, 0], expect: not_supported}
  - hipDeviceSetLimit: [hipExtLimitScratchCurrent, 1MiB]
  - hipDeviceGetLimit: [lowered, hipExtLimitScratchCurrent]

  - hipSetDevice: 1
  - hipMallocArray: [a, {x: 8}, 16, 16, 0]
  - {hipDeviceSetLimit: [hipExtLimitScratchCurrent, 1MiB], expect: invalid_value}
  - hipDeviceGetLimit: [unchanged, hipExtLimitScratchCurrent]
  - assert: [lowered == 1MiB, unchanged == 3GiB]
