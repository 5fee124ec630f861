# After the hipMemcpyAsync tests in ROCm/hip-tests.
description: An asynchronous copy blocks its caller only if it stays on the host or involves pageable memory.
tags: [memory, streams]
matrix:
  from: [device, pinned, pageable]
  to: [device, pinned, pageable]
params:
  on_host: from != "device" and to != "device"
  # CUDA stages a small pageable upload and returns. HIP waits.
  blocks: on_host or to == "pageable" or (from == "pageable" and backend == "hip")
timeout: 20s

gates: [g]
latches: [copying, returned]
streams: [s]
buffers:
  source: {size: 4KiB, memory: "${from}"}
  target: {size: 4KiB, memory: "${to}"}

setup:
  - hold: {gate: g, stream: s}

threads:
  copier:
    steps:
      - raise: copying
      - memcpy: {to: target, from: source, stream: s}
      - raise: returned
      - sync: s

steps:
  - wait: copying
  - {sleep: 100ms, when: blocks}  # its chance to return early
  - {wait: returned, when: not blocks}
  - assert: returned != blocks
  - release: g
