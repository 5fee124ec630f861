description: A handle that is exported and imported again is the same memory.
include: [../virtual-memory.yaml]
params: {size: 2MiB}
buffers:
  host: {size: size, memory: pinned}

steps:
  - hipMemAddressReserve: [range, 2 * size, 0, null, 0]
  - hipMemCreate:
      - own
      - size
      - {type: hipMemAllocationTypePinned, requestedHandleType: hipMemHandleTypePosixFileDescriptor, location: {type: hipMemLocationTypeDevice}}
      - 0
  - hipMemExportToShareableHandle: [descriptor, own, hipMemHandleTypePosixFileDescriptor, 0]
  # HIP 6 takes the descriptor's address, and HIP 7.2 its value.
  - fill: {buffer: host, type: i32, value: descriptor}
  - {hipMemImportFromShareableHandle: [imported, host, hipMemHandleTypePosixFileDescriptor], when: runtime_version < 700}
  - {hipMemImportFromShareableHandle: [imported, descriptor, hipMemHandleTypePosixFileDescriptor], when: runtime_version >= 700}
  - hipMemMap: [range, size, 0, own, 0]
  - hipMemMap: [range + size, size, 0, imported, 0]
  - {use: allow, with: {at: range, size: 2 * size, access: hipMemAccessFlagsProtReadWrite}}
  - memset: {buffer: range, size: size, value: 7}
  - memcpy: {to: host, from: range + size, size: size}
  - check: {buffer: host, equals: 7}
