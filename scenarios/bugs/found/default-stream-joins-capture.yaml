description: A capture can be ended after the default stream has tried to wait for one of its events.
tags: [bugs, found, graphs, events]
known_failures:
  - {when: backend == "hip" and runtime_version == 702, verdict: crash, reason: HIP lists the null handle as a branch and later takes it for a stream}

streams: [s]
events: [e]

steps:
  - begin_capture: s
  - hipEventRecord: [e, s]
  # Any status will do for these two. Only a crash is wrong.
  - {hipStreamWaitEvent: [default, e, 0], expect: any}
  - {hipStreamEndCapture: [s, graph], expect: any}
  - hipStreamIsCapturing: [default, status]
  - assert: status == hipStreamCaptureStatusNone
