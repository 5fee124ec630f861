description: Work on virtual memory. Each step marked `needed` can be taken out to make a mistake.
# Not on Windows: `cpu` has no virtual memory there.
streams:
  a: {flags: non_blocking}
  b: {flags: non_blocking}

steps:
  # `first` is mapped at both ends of the range, and the second time through a descriptor.
  - hipMemAddressReserve: [range, 6MiB, 0, null, 0]
  - hipMemCreate:
      - first
      - 2MiB
      - &shareable {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice},
                    requestedHandleType: hipMemHandleTypePosixFileDescriptor}
      - 0
  - hipMemCreate: [second, 2MiB, *shareable, 0]
  - hipMemExportToShareableHandle: [fd, first, hipMemHandleTypePosixFileDescriptor, 0]
  - hipMemImportFromShareableHandle: [imported, fd, hipMemHandleTypePosixFileDescriptor]
  - hipMemMap: [range, 2MiB, 0, first, 0]
  - hipMemMap: [range + 2MiB, 2MiB, 0, second, 0]
  - hipMemMap: [range + 4MiB, 2MiB, 0, imported, 0]
  - hipMemRelease: first
  - hipMemRelease: second
  - hipMemRelease: imported
  - hipMemSetAccess: [range, 6MiB, [{location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
  - hipMemsetAsync: [range + (4MiB - 16), 1, 32, a]
  - hipMemsetAsync: [range + 16, 2, 16, b]
  - sync: a  # needed
  - hipMemsetAsync: [range, 2, 16, b]
  - hipMemUnmap: [range + 2MiB, 4MiB]
  - sync: b  # needed
  - hipMemUnmap: [range, 2MiB]
  - hipMemAddressFree: [range, 6MiB]
