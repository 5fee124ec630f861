description: Memory is copied between two devices, and with peer access a kernel on one writes the other's.
tags: [conformance, devices, peers]
requires: devices >= 2

streams: [s]
buffers:
  near: {size: 1KiB}
  host: {size: 1KiB, memory: pinned}
kernels:
  set: {builtin: set}

steps:
  - set_device: 1
  - alloc: {name: far, size: 1KiB}
  - set_device: 0
  - memset: {buffer: near, value: 7}
  - memcpy_peer: {to: far, to_device: 1, from: near, from_device: 0}
  - memcpy: {to: host, from: far}
  - check: {buffer: host, equals: 7}

  - {can_access_peer: {device: 0, peer: 1}, save: can}
  - {skip: these devices cannot reach each other, when: not can}
  - {disable_peer_access: 1, expect: peer_access_not_enabled}
  - {enable_peer_access: {peer: 1, flags: 1}, expect: invalid_value}
  - enable_peer_access: 1
  - {enable_peer_access: 1, expect: peer_access_already_enabled}
  - launch: {kernel: set, block: 256, stream: s, args: [far, 42, 256]}
  - memcpy_peer: {to: near, to_device: 0, from: far, from_device: 1, stream: s}
  - memcpy: {to: host, from: near, stream: s}
  - sync: s
  - check: {buffer: host, type: i32, equals: 42}
  - disable_peer_access: 1
  - free: far
