description: A stream that joined a capture can wait for its own event.
tags: [bugs, found, graphs, events]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: crash, reason: HIP lists the stream as its own branch and ends the capture in endless recursion}

streams: [origin, branch]
events: [fork, join]

steps:
  - begin_capture: origin
  - hipEventRecord: [fork, origin]
  - hipStreamWaitEvent: [branch, fork, 0]
  - hipEventRecord: [join, branch]
  - hipStreamWaitEvent: [branch, join, 0]
  - hipStreamWaitEvent: [origin, join, 0]
  - hipStreamEndCapture: [origin, graph]
