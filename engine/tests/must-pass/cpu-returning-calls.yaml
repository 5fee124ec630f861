description: These calls return behind a held stream, and the work that they queue is done later.
requires: backend == "cpu"  # a real driver's queue may be shorter
timeout: 20s
gates: [gate]
buffers:
  dev: {size: 4KiB}
  copy: {size: 4KiB}
  pageable: {size: 4KiB, memory: pageable}
  total: {size: 4, memory: mapped}
kernels:
  bump: {builtin: bump}
steps:
  - create_stream: held
  - create_event: event
  - fill: {buffer: total, value: 0}
  - fill: {buffer: pageable, value: element & 255}
  - hold: {gate: gate, stream: held}
  - memcpy: {to: dev, from: pageable, stream: held}
  - fill: {buffer: pageable, value: 0}  # the upload was staged
  - repeat: 10000
    steps:
      - launch: {kernel: bump, stream: held, args: [total]}
  - record: {event: event, stream: held}
  - memset: {buffer: copy, value: 9}
  - memcpy: {to: copy, from: dev}
  - alloc: {name: more, size: 1MiB}
  - destroy: event
  - destroy: held
  - check: {buffer: total, type: i32, equals: 0}
  - release: gate
  - sync_device
  - check: {buffer: total, type: i32, equals: 10000}
  - memcpy: {to: pageable, from: copy}
  - check: {buffer: pageable, equals: element & 255}
