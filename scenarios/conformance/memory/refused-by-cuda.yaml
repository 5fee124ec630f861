name: memory-refused-by-cuda
description: CUDA's streams write and wait for no word of managed or pooled memory, and free no managed memory. Its driver allocates no empty buffer.
tags: [conformance, memory, streams]
requires: backend != "hip"

streams: [s]
buffers: {managed: {size: 256, memory: managed}}

steps:
  - hipMallocAsync: [pooled, 256, s]
  - {hipStreamWriteValue32: [s, managed, 1, 0], expect: invalid_value}
  - {hipStreamWriteValue64: [s, pooled, 1, 0], expect: invalid_value}
  # So that a runtime which takes the waits does not hang.
  - fill: {buffer: managed, value: 0}
  - hipMemsetAsync: [pooled, 0, 256, s]
  - {cuStreamWaitValue32: [s, managed, 0, hipStreamWaitValueEq], expect: invalid_value}
  - {cuStreamWaitValue32: [s, pooled, 0, hipStreamWaitValueEq], expect: invalid_value}
  - {hipFreeAsync: [managed, s], expect: not_supported}
  - hipFreeAsync: [pooled, s]
  - sync: s
  - {cuMemAlloc: [nothing, 0], expect: invalid_value}
