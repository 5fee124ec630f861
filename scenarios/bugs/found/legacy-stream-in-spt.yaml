description: A per-thread function that is given the legacy stream works in it, and so waits for the blocking streams.
tags: [bugs, found, streams]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: fail, reason: The _spt functions replace the legacy stream with the thread's own}

streams: [s]
gates: [gate]
buffers: {host: {size: 64, memory: pinned}, dev: {size: 64}}

steps:
  - memset: {buffer: dev, value: 1}
  - sync_device
  - hold: {gate: gate, stream: s}
  - hipMemsetAsync: [dev, 2, 64, s]
  - hipMemcpyAsync_spt: [host, dev, 64, hipMemcpyDeviceToHost, legacy]
  - sleep: 50ms  # lets a copy that does not wait run too early
  - release: gate
  - sync_device
  - check: {buffer: host, equals: 2}
