# After the stream capture tests in ROCm/hip-tests.
description: In every capture mode, waiting for the captured stream or its device is refused.
tags: [graphs, streams, errors]
matrix:
  mode: [global, thread_local, relaxed]
  attempt: [sync, query, sync_device]

streams: [s]

steps:
  - begin_capture: {stream: s, mode: "${mode}"}
  - {sync: s, when: attempt == "sync", expect: stream_capture_unsupported}
  - {query: s, when: attempt == "query", expect: stream_capture_unsupported}
  - {sync_device: , when: attempt == "sync_device", expect: stream_capture_unsupported}
  - {end_capture: s, expect: stream_capture_invalidated}
