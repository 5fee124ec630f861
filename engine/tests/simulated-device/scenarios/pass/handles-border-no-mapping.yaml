description: No handle lies at the end of a mapping. HIP 7 files an imported one as a buffer of no size, on which hipMemUnmap would spin.
params:
  is_hip6: runtime_version < 700
buffers:
  host: {size: 4, memory: pinned}

steps:
  - hipMemCreate:
      [own, 4KiB, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice, id: 0},
                   requestedHandleType: hipMemHandleTypePosixFileDescriptor}, 0]
  - hipMemExportToShareableHandle: [fd, own, hipMemHandleTypePosixFileDescriptor, 0]
  - fill: {buffer: host, type: i32, value: fd}

  # This leaves a free page after the range, and the imports would fill every such hole.
  - hipMemAddressReserve: [wider, 8KiB, 0, null, 0]
  - hipMemAddressFree: [wider, 8KiB]
  - hipMemAddressReserve: [range, 4KiB, 0, wider, 0]
  - repeat: 200
    steps:
      - {hipMemImportFromShareableHandle: [imported, fd, hipMemHandleTypePosixFileDescriptor], when: not is_hip6}
      - {hipMemImportFromShareableHandle: [imported, host, hipMemHandleTypePosixFileDescriptor], when: is_hip6}

  - hipMemMap: [range, 4KiB, 0, own, 0]
  - hipMemUnmap: [range, 4KiB]
