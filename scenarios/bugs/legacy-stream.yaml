# https://github.com/ROCm/rocm-systems/issues/11011
description: A stream can wait for an event that was recorded in the legacy stream.
tags: [bugs, streams, events]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: crash, reason: HIP takes the legacy stream's number for an address}

streams: {s: {flags: [non_blocking]}}
events: [e]
buffers: {host: {size: 4KiB, memory: pinned}}

steps:
  - memset: {buffer: host, value: 7, stream: default}
  - hipEventRecord: [e, legacy]
  - hipStreamWaitEvent: [s, e, 0]
  - sync: s
  - check: {buffer: host, equals: 7}
