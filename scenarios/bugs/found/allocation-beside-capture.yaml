description: A stream-ordered allocation in the default stream is refused while a blocking stream is captured.
tags: [bugs, found, pools, graphs]
known_failures:
  - {when: backend == "hip" and runtime_version == 603, verdict: fail, reason: hipMallocAsync does not look for a capture}
  - {when: backend == "hip" and runtime_version >= 604 and runtime_version <= 702, verdict: crash, reason: hipMallocAsync reads the capture status through the null handle}

streams: [s]

steps:
  - hipStreamBeginCapture: [s, hipStreamCaptureModeRelaxed]
  - {hipMallocAsync: [dev, 1KiB, default], expect: [stream_capture_implicit, stream_capture_unsupported]}
  - {hipStreamEndCapture: [s, graph], expect: any}
