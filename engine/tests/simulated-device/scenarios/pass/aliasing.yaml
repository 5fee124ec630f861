description: Two mappings of one handle are the same bytes, and another handle between them is not.
include: [../virtual-memory-calls.yaml]
params: {size: 2MiB}
buffers:
  host: {size: 3 * size, memory: pinned}
kernels:
  set: {builtin: set}

steps:
  - call:
      function: hipMemAddressReserve
      args: [{out: device, save: range, size: 3 * size}, {u64: 3 * size}, {u64: 0}, null, {u64: 0}]
  - call:
      function: hipMemCreate
      args: [{out: u64, save: twice}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
  - call:
      function: hipMemCreate
      args: [{out: u64, save: once}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
  - {use: map, with: {at: range, size: size, handle: twice}}
  - {use: map, with: {at: range + size, size: size, handle: once}}
  - {use: map, with: {at: range + 2 * size, size: size, handle: twice}}
  - {use: allow, with: {at: range, size: 3 * size, access: 3}}

  - memset: {buffer: range + size, size: size, value: 1}
  - launch: {kernel: set, block: 256, args: [range + 2 * size, 42, 256]}
  - memcpy: {to: host, from: range, size: size}
  - memcpy: {to: host + size, from: range + size, size: size}
  - check: {buffer: host, type: i32, equals: 42, count: 256}
  - check: {buffer: host + size, equals: 1, count: size}

  # The bytes belong to the handle, so they move with it.
  - {use: unmap, with: {at: range + size, size: size}}
  - {use: map, with: {at: range + size, size: size, handle: twice}}
  - {use: allow, with: {at: range + size, size: size, access: 1}}
  - memcpy: {to: host + size, from: range + size, size: size}
  - check: {buffer: host + size, type: i32, equals: 42, count: 256}
