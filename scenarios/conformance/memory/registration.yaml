description: Registered memory counts as pinned until it is deregistered, and a kernel can write it.
tags: [conformance, memory]
extends: ../shared.yaml
stall: 10s

streams: [s]
buffers:
  plain: {size: 8KiB, memory: pageable}
  dev: {size: 8KiB}
kernels:
  set: {builtin: set}

steps:
  - {device_pointer: {buffer: plain}, expect: invalid_value}
  - {deregister_host: plain, expect: host_memory_not_registered}
  - {register_host: {buffer: null, size: 4KiB}, expect: invalid_value}
  - {register_host: {buffer: plain, size: 0}, expect: invalid_value}
  - {register_host: {buffer: plain, flags: 0x800}, expect: invalid_value}
  - register_host: {buffer: plain, flags: mapped}
  - {register_host: plain + 4KiB, expect: {hip: success, otherwise: host_memory_already_registered}}
  - {deregister_host: plain + 4KiB, when: backend == "hip"}
  - {pointer_attribute: plain + 100, save: registered}
  - device_pointer: {name: seen, buffer: plain}
  - launch: {kernel: set, grid: 8, block: 256, stream: s, args: [seen, 42, 2048]}
  - sync: s
  - check: {buffer: plain, type: i32, equals: 42}

  - {use: hold_until_blocked, with: {stream: s}}
  - memcpy: {to: plain, from: dev, stream: s}  # to pageable memory, this would block
  - {query: s, expect: not_ready}
  - deregister_host: plain
  - use: has_blocked
  - {pointer_attribute: plain, save: afterwards}
  - assert: [registered == "host", afterwards == "unregistered"]
