# After the multithreaded hipStreamAddCallback test in ROCm/hip-tests.
description: Callbacks from a thousand threads each run once, and see the results of the work before them.
tags: [callbacks, threads]
params: {callers: 1000, elements: 256}

gates: [g]
counters: [queued, checked]
streams: [s]
buffers:
  input: {size: elements * 4, memory: pinned}
  dev: {size: elements * 4}
  output: {size: elements * 4, memory: pinned}
kernels:
  affine: {builtin: affine}

setup:
  - fill: {buffer: input, type: f32, value: element}
  - fill: {buffer: output, type: f32, value: 0}
  - hold: {gate: g, stream: s}  # so that the first callback is queued before there are results
  - memcpy: {to: dev, from: input, stream: s}
  - launch: {kernel: affine, block: elements, stream: s, args: [dev, elements]}
  - memcpy: {to: output, from: dev, stream: s}

threads:
  caller:
    count: callers
    steps:
      - callback: {stream: s}
        steps:
          - check: {buffer: output, type: f32, equals: 2 * element + 1}
          - increment: checked
      - increment: queued

steps:
  - wait: queued > 0
  - release: g
  - join: caller
  - sync: s
  - assert: checked == callers
