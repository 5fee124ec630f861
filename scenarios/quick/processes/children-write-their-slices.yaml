# After the IPC tests in ROCm/hip-tests.
description: Children open a parent's buffer, write a slice each, and say so through interprocess events.
tags: [ipc, processes, memory, events]
params: {writers: 3, ints: 1024}

ipc_handles: {memory: {}, signals: {count: writers}}
barriers:
  step: {across: processes}
buffers:
  dev: {size: 2MiB}
  host: {size: writers * ints * 4, memory: pinned}

routines:
  write_slice:
    - ipc_open_buffer: {name: theirs, from: memory}
    - create_event: {name: written, flags: [interprocess, disable_timing]}
    - ipc_export: {event: written, to: signals(thread)}
    - memset: {buffer: theirs + thread * ints * 4, type: i32, value: thread + 1, count: ints, stream: default}
    - record: {event: written}
    - barrier: step
    - barrier: step  # the parent is done with the event
    - ipc_close_buffer: theirs

steps:
  - ipc_export: {buffer: dev, to: memory}
  - spawn: {name: writer, routine: write_slice, count: writers}
  - barrier: step
  - repeat: {times: writers, index: n}
    steps:
      - ipc_open_event: {name: written, from: signals(n)}
      - sync: written
      - destroy: written
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: i32, equals: element / ints + 1}
  - barrier: step
  - join: writer
