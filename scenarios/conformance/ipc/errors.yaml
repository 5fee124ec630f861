name: ipc-errors
description: Only device memory and interprocess events are exported, and only another process opens them.
tags: [conformance, ipc, errors]

ipc_handles: [memory, signal]
events:
  plain: {}
  shared: {flags: [interprocess, disable_timing]}
buffers:
  dev: {size: 2MiB}
  host: {size: 4KiB, memory: pinned}

steps:
  - {ipc_export: {buffer: null, to: memory}, expect: invalid_value}
  - {ipc_export: {buffer: host, to: memory}, expect: invalid_value}
  - {ipc_export: {buffer: dev, to: memory, out: null}, when: backend == "hip", expect: invalid_value}  # crashes CUDA
  - {ipc_export: {event: plain, to: signal}, expect: {hip: invalid_configuration, otherwise: invalid_handle}}
  - ipc_export: {buffer: dev, to: memory}
  - ipc_export: {event: shared, to: signal}
  - {ipc_open_buffer: {from: memory}, expect: invalid_context}
  - {ipc_open_event: {from: signal}, expect: invalid_context}
  - {ipc_close_buffer: null, expect: invalid_value}
  - {ipc_close_buffer: host, expect: invalid_value}
