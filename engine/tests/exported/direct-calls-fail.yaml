description: A direct call, or the step after it, fails on a value that it cannot use.
matrix:
  fault: [filled_after_failure, exchanged_too_wide, pattern_too_wide]
buffers: {dev: {size: 64}, host: {size: 64, memory: pinned}}
steps:
  - let: {wide: 0x100000002}
  - when: fault == "filled_after_failure"
    steps: [{hipHostMalloc: [host, 1PiB, 0], expect: error}, fill: {buffer: host, value: 1, count: 1}]
  - {when: fault == "exchanged_too_wide", hipThreadExchangeStreamCaptureMode: wide}
  - {when: fault == "pattern_too_wide", hipMemsetD32: [dev, wide, 4]}
