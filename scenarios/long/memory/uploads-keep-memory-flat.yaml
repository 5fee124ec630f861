# After ROCm/legacy-rocm-build issue 6573, in which each small upload leaked 0.9 KiB of host memory.
description: Repeating a 2 KiB upload does not make the process grow.
tags: [memory, leaks]
params:
  uploads: 200000
  allowance: 1MiB + uploads * 16  # the leak passes this after 1,200 uploads
matrix:
  memory: [pageable, pinned]
timeout: 60s + uploads * 1ms

counters: [copies]
buffers:
  host: {size: 2KiB, memory: "${memory}"}
  dev: {size: 2KiB}

routines:
  upload:
    params: [times]
    steps:
      - repeat: times
        steps:
          - memcpy: {to: dev, from: host}
          - increment: copies
      - sync_device

steps:
  - fill: {buffer: host, value: element & 255}
  - {use: upload, with: {times: 5000}}  # staging buffers and pools fill first
  - {process_info: rss, save: before}
  - {use: upload, with: {times: uploads}}
  - {process_info: rss, save: after}
  - print: "grew by ${after - before} bytes in ${uploads} uploads"
  - assert: after - before <= allowance
