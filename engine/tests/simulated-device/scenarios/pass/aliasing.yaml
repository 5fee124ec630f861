description: Two mappings of one handle are the same bytes, and another handle between them is not.
include: [../virtual-memory.yaml]
params: {size: 2MiB}
buffers:
  host: {size: 3 * size, memory: pinned}
kernels:
  set: {builtin: set}

steps:
  - hipMemAddressReserve: [range, 3 * size, 0, null, 0]
  - hipMemCreate: [twice, size, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, 0]
  - hipMemCreate: [once, size, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, 0]
  - hipMemMap: [range, size, 0, twice, 0]
  - hipMemMap: [range + size, size, 0, once, 0]
  - hipMemMap: [range + 2 * size, size, 0, twice, 0]
  - {use: allow, with: {at: range, size: 3 * size, access: hipMemAccessFlagsProtReadWrite}}

  - memset: {buffer: range + size, size: size, value: 1}
  - launch: {kernel: set, block: 256, args: [range + 2 * size, 42, 256]}
  - memcpy: {to: host, from: range, size: size}
  - memcpy: {to: host + size, from: range + size, size: size}
  - check: {buffer: host, type: i32, equals: 42, count: 256}
  - check: {buffer: host + size, equals: 1, count: size}

  # The bytes belong to the handle, so they move with it.
  - hipMemUnmap: [range + size, size]
  - hipMemMap: [range + size, size, 0, twice, 0]
  - {use: allow, with: {at: range + size, size: size, access: hipMemAccessFlagsProtRead}}
  - memcpy: {to: host + size, from: range + size, size: size}
  - check: {buffer: host + size, type: i32, equals: 42, count: 256}
