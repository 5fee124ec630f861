# Not on Windows: cpu has no virtual memory there.
description: A node on `cpu` needs its mapping at the launch and when it runs, but not the mapping that it was made with.

streams: [s]
buffers:
  word: {size: 4, memory: mapped}

routines:
  map:
    - hipMemMap: [range, 2MiB, 0, memory, 0]
    - hipMemSetAccess: [range, 2MiB, [{location: {type: hipMemLocationTypeDevice, id: 0}, flags: 3}], 1]

steps:
  - fill: {buffer: word, value: 0}
  - hipMemAddressReserve: [range, 2MiB, 0, null, 0]
  - hipMemCreate: [memory, 2MiB, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice, id: 0}}, 0]
  - use: map
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemsetNode: [n, g, [], 0, {dst: range, value: 1, elementSize: 1, width: 4, height: 1}]
  - instantiate: {name: x, graph: g}
  - hipMemUnmap: [range, 2MiB]
  - {launch_graph: {graph: x, stream: s}, expect: invalid_value}

  - use: map
  - launch_graph: {graph: x, stream: s}
  - sync: s

  - hipStreamWaitValue32: [s, word, 1, hipStreamWaitValueEq, 0xffffffff]
  - launch_graph: {graph: x, stream: s}
  - hipMemUnmap: [range, 2MiB]
  - fill: {buffer: word, type: u32, value: 1}
  - {sync: s, expect: illegal_address}
  - exit: 0
