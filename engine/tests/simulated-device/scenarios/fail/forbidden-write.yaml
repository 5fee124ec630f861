description: A write to mapped memory ends the process, as a GPU's memory fault does, unless it has been allowed.
include: [../virtual-memory-calls.yaml]
params: {size: 2MiB}
matrix:
  access: [0, 1, 3]
kernels:
  set: {builtin: set}

steps:
  - call:
      function: hipMemAddressReserve
      args: [{out: device, save: range, size: size}, {u64: size}, {u64: 0}, null, {u64: 0}]
  - call:
      function: hipMemCreate
      args: [{out: u64, save: handle}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
  - {use: map, with: {at: range, size: size, handle: handle}}
  - {use: allow, with: {at: range, size: size, access: access}, when: access != 0}
  - launch: {kernel: set, args: [range, 42, 1]}
  - sync_device
