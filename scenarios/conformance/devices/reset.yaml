# Another program that allocates on the device can disturb this.
description: A reset waits for queued work and frees the device's memory, and the device then works again.
tags: [conformance, devices, memory, blocking]
extends: ../shared.yaml
stall: 20s


steps:
  - alloc: {name: old, size: 1GiB}
  - create_stream: s
  - {mem_info: free, save: before}
  - hold: {gate: g, stream: s, via: callback}
  - increment: holds
  - start: watcher
  - reset_device
  - use: has_blocked
  - {mem_info: free, save: after}
  - assert: after - before >= 512MiB
  - {free: old, expect: invalid_value}

  - alloc: {name: dev, size: 8}
  - alloc: {name: host, size: 8, memory: pinned}
  - memset: {buffer: dev, value: 7}
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, equals: 7}
