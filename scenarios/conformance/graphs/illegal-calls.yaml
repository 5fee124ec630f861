description: Calls that wait for or depend on a stream that is being captured spoil the capture.
tags: [conformance, graphs, errors]
include: [shared.yaml]
params:
  is_hip: backend == "hip"
  is_hip6: is_hip and runtime_version < 700

streams: [s]
events: [inside]
buffers:
  dev: {size: 8}

steps:
  - begin_capture: s
  - {sync: s, expect: stream_capture_unsupported}
  - {capture_status: s, save: state}
  - assert: state == "invalidated"
  - {memset: {buffer: dev, value: 0, stream: s}, expect: stream_capture_invalidated}
  - use: spoiled
  - {callback: {stream: s, via: stream_callback}, steps: [], expect: {hip6: success, otherwise: stream_capture_unsupported}}
  - {use: spoiled_unless, with: {survives: is_hip6}}
  - {memset: {buffer: dev, value: 0, stream: default}, expect: {hip: success, otherwise: stream_capture_implicit}}
  - {use: spoiled_unless, with: {survives: is_hip}}
  - {sync: default, expect: {hip: success, otherwise: stream_capture_implicit}}
  - {use: spoiled_unless, with: {survives: is_hip}}
  - {capture_status: default, expect: stream_capture_implicit}
  - use: survived
  - record: {event: inside, stream: s}
  - {query: inside, expect: captured_event}
  - use: spoiled
  - record: {event: inside, stream: s}
  - {sync: inside, expect: captured_event}
  - use: spoiled
  - end_capture: s
