description: A stream is an ordinary stream again once its invalidated capture has ended.
tags: [bugs, found, graphs, streams]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: fail, reason: hipStreamEndCapture returns the error before it resets the streams}

streams: [origin, branch]
events: [fork]
buffers: {dev: {size: 64}}

steps:
  - begin_capture: origin
  - hipEventRecord: [fork, origin]
  - hipStreamWaitEvent: [branch, fork, 0]
  - {hipStreamSynchronize: origin, expect: stream_capture_unsupported}
  - {hipStreamEndCapture: [origin, graph], expect: stream_capture_invalidated}
  - hipStreamIsCapturing: [branch, status]
  - assert: status == hipStreamCaptureStatusNone
  - hipMemsetAsync: [dev, 1, 64, origin]
  - sync: origin
