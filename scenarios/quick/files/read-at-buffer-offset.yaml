# After the read tests in ROCm/hipFile.
description: A read at a buffer offset fills the rest of the buffer, and one that would pass its end is refused.
tags: [files, errors]
include: [shared.yaml]
buffers:
  host: {size: 1MiB, memory: pinned}
  dev: {size: 1MiB}

steps:
  - {use: write_numbered, with: {path: {text: data.bin}, host: host}}
  - memset: {buffer: dev, value: 0xA5}
  - sync_device
  - open: {name: in, path: data.bin, flags: [read, direct]}
  - register_file: in
  - register_buffer: dev
  - {file_read: {file: in, buffer: dev + 4KiB}, save: got}
  - assert: got == 1_044_480
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, equals: 0xA5, count: 4KiB}
  - check: {buffer: host + 4KiB, type: u32, equals: element}
  # hipFile's source names the status. cuFile only has to refuse.
  - file_read: {file: in, buffer: dev + 4KiB, size: 1MiB}
    expect: {hip: file_invalid_value, otherwise: error}
  - deregister_buffer: dev
  - deregister_file: in
  - close: in
