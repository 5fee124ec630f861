name: virtual-memory-sharing
description: A handle that is imported from a file descriptor stands for the same memory, even after the first is released.
tags: [conformance, memory, virtual-memory]
params:
  is_hip6: backend == "hip" and runtime_version < 700

buffers:
  host: {size: 4KiB, memory: pinned}

steps:
  - hipMemGetAllocationGranularity:
      [unit, &private {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice, id: 0}},
       hipMemAllocationGranularityRecommended]
  - hipMemAddressReserve: [range, 2 * unit, 0, null, 0]
  - hipMemCreate: [own, unit, {<<: *private, requestedHandleType: hipMemHandleTypePosixFileDescriptor}, 0]
  - hipMemExportToShareableHandle: [fd, own, hipMemHandleTypePosixFileDescriptor, 0]
  - fill: {buffer: host, type: i32, value: fd}  # HIP 6 takes the address of the descriptor
  - {hipMemImportFromShareableHandle: [imported, fd, hipMemHandleTypePosixFileDescriptor], when: not is_hip6}
  - {hipMemImportFromShareableHandle: [imported, host, hipMemHandleTypePosixFileDescriptor], when: is_hip6}
  - assert: fd > 2 and imported != own

  - hipMemMap: [range, unit, 0, own, 0]
  - hipMemMap: [range + unit, unit, 0, imported, 0]
  - hipMemSetAccess: [range, unit, [&writable {location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
  - hipMemSetAccess: [range + unit, unit, [*writable], 1]
  - hipMemset: [range, 7, 4KiB]
  - sync_device

  - {hipMemExportToShareableHandle: [null, own, hipMemHandleTypePosixFileDescriptor, 0], expect: invalid_value, when: not is_hip6}  # HIP 6 crashes
  - {hipMemExportToShareableHandle: [other, own, hipMemHandleTypePosixFileDescriptor, 1], expect: invalid_value}
  - {hipMemImportFromShareableHandle: [null, fd, hipMemHandleTypePosixFileDescriptor], expect: invalid_value}
  - hipMemCreate: [kept, unit, *private, 0]
  - {hipMemExportToShareableHandle: [other, kept, hipMemHandleTypePosixFileDescriptor, 0], expect: invalid_value}
  - hipMemRelease: kept

  - hipMemUnmap: [range, unit]
  - hipMemRelease: own
  - hipMemcpy: [host, range + unit, 4KiB, hipMemcpyDeviceToHost]
  - check: {buffer: host, equals: 7}
  - hipMemUnmap: [range + unit, unit]
  - hipMemRelease: imported
  - hipMemAddressFree: [range, 2 * unit]
