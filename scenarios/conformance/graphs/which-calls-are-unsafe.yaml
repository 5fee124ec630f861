description: The calls that a global capture forbids, although they have nothing to do with its stream.
tags: [conformance, graphs, errors]
include: [shared.yaml]
params:
  is_hip: backend == "hip"
  is_hip6: is_hip and runtime_version < 700

streams:
  s: {flags: non_blocking}
  other: {flags: non_blocking}
events: [e]
buffers:
  dev: {size: 8}
  host: {size: 8, memory: pinned}

steps:
  - record: {event: e, stream: other}
  - begin_capture: s
  - {alloc: {size: 8, memory: pinned}, expect: stream_capture_unsupported}
  - use: spoiled
  - {alloc: {size: 8, memory: managed}, expect: {hip6: success, otherwise: stream_capture_unsupported}}
  - {use: spoiled_unless, with: {survives: is_hip6}}
  - {sync: other, expect: stream_capture_unsupported}
  - use: spoiled
  - {query: other, expect: stream_capture_unsupported}
  - use: spoiled
  - {sync: e, expect: stream_capture_unsupported}
  - use: spoiled
  - {query: e, expect: {hip6: [success, not_ready], otherwise: stream_capture_unsupported}}
  - {use: spoiled_unless, with: {survives: is_hip6}}
  - {free: dev, expect: stream_capture_unsupported}
  - use: spoiled
  - {free: host, expect: stream_capture_unsupported}
  - use: spoiled
  - {memcpy: {to: host, from: dev}, expect: {hip: stream_capture_implicit}}
  - {use: spoiled_unless, with: {survives: not is_hip}}
  - create_stream: new
  - create_event: fresh
  - memset: {buffer: dev, value: 0, stream: other}
  - mem_info
  - end_capture: s
