description: A write to mapped memory ends the process, as a GPU's memory fault does, unless it has been allowed.
include: [../virtual-memory.yaml]
params: {size: 2MiB}
matrix:
  access: [0, 1, 3]  # none, to read, and to write too
kernels:
  set: {builtin: set}

steps:
  - hipMemAddressReserve: [range, size, 0, null, 0]
  - hipMemCreate: [handle, size, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, 0]
  - hipMemMap: [range, size, 0, handle, 0]
  - {use: allow, with: {at: range, size: size, access: access}, when: access != 0}
  - launch: {kernel: set, args: [range, 42, 1]}
  - sync_device
