# After ROCm/legacy-rocm-build issue 6573, in which each small upload leaked 0.9 KiB of host memory.
description: Repeating a 2 KiB upload does not make the process grow.
tags: [memory, leaks]
params:
  uploads: 200000
  warmup_uploads: 40000  # pools fill first: HIP 7.2 grows for about 33,000 uploads, and then stays flat
  allowance: 16 + 1MiB / uploads  # bytes an upload; the leak passes this from 1,200 uploads on
matrix:
  memory: [pageable, pinned]
timeout: 60s + (warmup_uploads + uploads) * 1ms

counters: [copies]
buffers:
  host: {size: 2KiB, memory: "${memory}"}
  dev: {size: 2KiB}

steps:
  - fill: {buffer: host, value: element & 255}
  - leak_check: {times: uploads, warmup: warmup_uploads, rss: allowance}
    steps:
      - memcpy: {to: dev, from: host}
      - increment: copies
