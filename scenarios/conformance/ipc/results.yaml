name: ipc-results
description: Another process sees a buffer's bytes, and an event that is pending until its stream gets there.
tags: [conformance, ipc, processes]
timeout: 30s
params:
  is_hip6: backend == "hip" and runtime_version < 700  # whose recorded event is complete at once

ipc_handles: [memory, signal]
barriers:
  step: {across: processes}
gates: [g]
streams: [s]
events:
  written: {flags: [interprocess, disable_timing]}
buffers:
  dev: {size: 2MiB}

routines:
  read:
    - alloc: {name: host, size: 2MiB, memory: pinned}
    - ipc_open_buffer: {name: theirs, from: memory}
    - ipc_open_event: {name: done, from: signal}
    - barrier: step
    - {query: done, expect: {hip6: success, otherwise: not_ready}}
    - barrier: step
    - {barrier: step, when: is_hip6}
    - sync: done
    - memcpy: {to: host, from: theirs}
    - check: {buffer: host, equals: 7}
    - ipc_close_buffer: theirs
    - destroy: done

steps:
  - ipc_export: {buffer: dev, to: memory}
  - ipc_export: {event: written, to: signal}
  - spawn: {name: reader, routine: read}
  - hold: {gate: g, stream: s, via: callback}
  - memset: {buffer: dev, value: 7, stream: s}
  - record: {event: written, stream: s}
  - barrier: step
  - barrier: step
  - release: g
  - {steps: [sync: s, barrier: step], when: is_hip6}
  - join: reader
