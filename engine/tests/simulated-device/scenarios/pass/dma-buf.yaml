description: Device memory that is exported as a dma-buf can be mapped again, and pinned memory is refused.
requires: runtime_version >= 700
include: [../virtual-memory.yaml]
params: {size: 2MiB}
buffers:
  dev: {size: size}
  host: {size: size, memory: pinned}

steps:
  - hipMemGetHandleForAddressRange: [descriptor, dev, size, hipMemRangeHandleTypeDmaBufFd, 0]
  - hipMemImportFromShareableHandle: [imported, descriptor, hipMemHandleTypePosixFileDescriptor]
  - hipMemAddressReserve: [range, size, 0, null, 0]
  - hipMemMap: [range, size, 0, imported, 0]
  - {use: allow, with: {at: range, size: size, access: hipMemAccessFlagsProtRead}}
  - memset: {buffer: dev, value: 7}
  - memcpy: {to: host, from: range}
  - check: {buffer: host, equals: 7}
  - {hipMemGetHandleForAddressRange: [refused, host, size, hipMemRangeHandleTypeDmaBufFd, 0], expect: invalid_value}
