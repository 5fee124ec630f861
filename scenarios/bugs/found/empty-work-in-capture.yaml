description: A copy or a memset of no bytes succeeds in a captured stream, as it does in any other.
tags: [bugs, found, graphs]
known_failures:
  - when: backend == "hip" and runtime_version <= 702 and (work == "memset" or runtime_version == 702)
    verdict: fail
    reason: HIP tries to make an empty node and refuses it
matrix: {work: [copy, memset]}

streams: [s]
buffers: {dev: {size: 64}}

routines:
  nothing:
    - {when: work == "copy", hipMemcpyAsync: [dev, dev + 32, 0, hipMemcpyDeviceToDevice, s]}
    - {when: work == "memset", hipMemsetAsync: [dev, 1, 0, s]}

steps:
  - use: nothing
  - begin_capture: s
  - use: nothing
  - hipStreamEndCapture: [s, graph]
