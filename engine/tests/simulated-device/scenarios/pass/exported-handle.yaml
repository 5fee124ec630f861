description: A handle that is exported and imported again is the same memory.
include: [../virtual-memory-calls.yaml]
params: {size: 2MiB}
buffers:
  host: {size: size, memory: pinned}

steps:
  - call:
      function: hipMemAddressReserve
      args: [{out: device, save: range, size: 2 * size}, {u64: 2 * size}, {u64: 0}, null, {u64: 0}]
  - call:
      function: hipMemCreate
      args: [{out: u64, save: own}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 1}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
  - call: {function: hipMemExportToShareableHandle, args: [{out: i32, save: descriptor}, {u64: own}, {i32: 1}, {u64: 0}]}
  # HIP 6 takes the descriptor's address, and HIP 7.2 its value.
  - let: {imported: 0}
  - call: {function: hipMemImportFromShareableHandle, args: [{out: u64, save: imported}, {ref: {i32: descriptor}}, {i32: 1}]}
    when: runtime_version < 700
  - call: {function: hipMemImportFromShareableHandle, args: [{out: u64, save: imported}, {pointer: descriptor}, {i32: 1}]}
    when: runtime_version >= 700
  - {use: map, with: {at: range, size: size, handle: own}}
  - {use: map, with: {at: range + size, size: size, handle: imported}}
  - {use: allow, with: {at: range, size: 2 * size, access: 3}}
  - memset: {buffer: range, size: size, value: 7}
  - memcpy: {to: host, from: range + size, size: size}
  - check: {buffer: host, equals: 7}
