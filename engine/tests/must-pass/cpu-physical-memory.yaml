# Not on Windows: cpu has no virtual memory there.
description: On cpu, physical memory counts as taken until it is both released and unmapped, and a released handle gives a status.
steps:
  - hipDeviceGetAttribute: [kinds, hipDeviceAttributeMemoryPoolSupportedHandleTypes, 0]
  - assert: kinds == hipMemHandleTypePosixFileDescriptor
  - hipMemGetInfo: [before, total]
  - hipMemAddressReserve: [range, 2MiB, 0, null, 0]
  - hipMemCreate: [piece, 2MiB, {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice}}, 0]
  - {hipMemset: [range, 0, 16], expect: invalid_value}
  - hipMemMap: [range, 2MiB, 0, piece, 0]
  - hipMemRelease: piece
  - {hipMemRelease: piece, expect: invalid_value}
  - hipMemSetAccess: [range, 2MiB, [{location: *device, flags: hipMemAccessFlagsProtRead}], 1]
  - {hipMemset: [range, 0, 16], expect: invalid_value}
  - hipDeviceReset
  - hipMemGetInfo: [while_mapped, total]
  - hipMemUnmap: [range, 2MiB]
  - hipMemGetInfo: [after, total]
  - assert: while_mapped == before - 2MiB and after == before
  - hipMemAddressFree: [range, 2MiB]
  - {hipMemAddressFree: [range, 2MiB], expect: invalid_value}
