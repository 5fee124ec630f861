description: Work in a captured stream does not run until its graph is launched.
tags: [bugs, found, graphs]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: fail, reason: These functions never ask whether the stream is captured}
matrix: {call: [hipStreamWriteValue64, hipHccModuleLaunchKernel]}

streams: [s]
buffers: {dev: {size: 256}, host: {size: 256, memory: pinned}}
kernels: {set: {builtin: set}}

steps:
  - memset: {buffer: dev, value: 0}
  - sync_device
  - begin_capture: s
  - {when: call == "hipStreamWriteValue64", hipStreamWriteValue64: [s, dev, 7, 0]}
  - when: call == "hipHccModuleLaunchKernel"
    hipHccModuleLaunchKernel: [set, 64, 1, 1, 64, 1, 1, 0, s, [dev, 7, 64], null, null, null]
  - hipStreamEndCapture: [s, graph]
  - sync: s
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, equals: 0}
