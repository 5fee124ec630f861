# After the hipStreamDestroy tests in ROCm/hip-tests.
description: Work that is pending when its stream is destroyed still runs.
tags: [streams]
timeout: 20s

buffers:
  dev: {size: 10 * 4}
  host: {size: 10 * 4, memory: pageable}
kernels:
  delay: {builtin: delay}
  set: {builtin: set}

steps:
  - memset: {buffer: dev, value: 0}
  - create_stream: s
  # Not a gate: a runtime is free to wait for the work inside `destroy`.
  - launch: {kernel: delay, stream: s, args: [100ms]}
  - launch: {kernel: set, block: 10, stream: s, args: [dev, 1, 10]}
  - destroy: s
  - sync_device
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: i32, equals: 1}
