# Not on Windows: it has no fork, and cpu has no virtual memory there.
description: A stray is named in any thread or process, and in memory that another process or a reservation has.
matrix:
  where: [forked, spawned, imported, thread, reservation, unmapped]
ipc_handles: [memory]
routines:
  overrun:
    - {ipc_open_buffer: {name: theirs, from: memory}, when: where == "imported"}
    - {launch: {kernel: poke, args: [theirs, 250]}, when: where == "imported"}
    - launch: {kernel: poke, args: [own, 250]}
    - sync_device
kernels: {poke: {source: kernels.hip, via: registered}}
setup:
  - {fork: twin, when: where == "forked"}
  - alloc: {name: data, size: 1000}
  - {launch: {kernel: poke, args: [data, 250]}, when: process == "twin"}
  - sync_device
  - when: where == "spawned" or where == "imported"
    repeat: 1
    steps:
      - ipc_export: {buffer: data, to: memory}
      - spawn: {name: fresh, routine: overrun, buffers: {own: {size: 1000}}, kernels: {poke: {source: kernels.hip}}}
      - join: fresh
  - hipMemAddressReserve: [range, 2MiB, 0, null, 0]
  - {launch: {kernel: poke, args: [range, 3]}, when: where == "reservation"}
  - sync_device
  - hipMemCreate: [piece, 2MiB, {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice}}, 0]
  - hipMemMap: [range, 2MiB, 0, piece, 0]
  - hipMemSetAccess: [range, 2MiB, [{location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
  - launch: {kernel: poke, args: [range, 4]}
  - sync_device
  - hipMemUnmap: [range, 2MiB]
  - {launch: {kernel: poke, args: [range, 5]}, when: where == "unmapped"}
threads:
  lane:
    buffers: {lanes_own: {size: 1000}}
    steps:
      - {launch: {kernel: poke, args: [lanes_own, 250]}, when: where == "thread"}
      - sync_device
