# After the hipMemcpyAsync tests in ROCm/hip-tests.
description: An asynchronous copy blocks its caller only if it stays on the host or involves pageable memory.
tags: [memory, streams]
matrix:
  from: [device, pinned, pageable]
  to: [device, pinned, pageable]
params:
  on_host: from != "device" and to != "device"
  # CUDA stages a small pageable upload and returns. So does HIP from 6.4 on.
  blocks: on_host or to == "pageable" or (from == "pageable" and backend == "hip" and runtime_version < 604)
timeout: 20s

gates: [g]
latches: [returned]
streams: [s]
buffers:
  source: {size: 4KiB, memory: "${from}"}
  target: {size: 4KiB, memory: "${to}"}

setup:
  - hold: {gate: g, stream: s}

threads:
  copier:
    steps:
      - memcpy: {to: target, from: source, stream: s}
      - raise: returned
      - sync: s

steps:
  - {wait_inside: {threads: copier, for: 100ms}, when: blocks}  # in the copy, or else in the sync
  - {wait: returned, when: not blocks}
  - assert: returned != blocks
  - release: g
