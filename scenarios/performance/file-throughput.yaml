description: Bytes per second between device memory and a file, by size of transfer. `--scratch` picks the disk.
tags: [perf, files]
params: {settle: 100ms, duration: 2s, file_size: 64MiB}
matrix:
  direction: [read, write]
  kibibytes: [64, 16384]
warmup: settle
timeout: settle + duration + 60s

counters:
  moved: {unit: bytes}
buffers:
  dev: {size: file_size}
files:
  data: {path: data.bin, flags: [read, write, create, direct]}

setup:
  - let: {size: kibibytes * 1KiB}
  - memset: {buffer: dev, value: 0xA5}
  - sync_device
  - register_file: data
  - register_buffer: dev
  - file_write: {file: data, buffer: dev}

steps:
  - repeat: {for: settle + duration, index: n}
    steps:
      - let: {at: n * size % file_size}
      - measure: transfer
        steps:
          - {file_read: {file: data, buffer: dev + at, size: size, offset: at}, when: direction == "read"}
          - {file_write: {file: data, buffer: dev + at, size: size, offset: at}, when: direction == "write"}
      - increment: {counter: moved, by: size}
  - deregister_buffer: dev
  - deregister_file: data

assert: rate(moved) > 0
