# After the asynchronous read tests in ROCm/hipFile.
description: A read on a stream that meets the end of the file gives the short count, and the right bytes.
tags: [files, streams]
include: [shared.yaml]
streams: [s]
buffers:
  host: {size: 1MiB, memory: pinned}
  dev: {size: 1MiB}

steps:
  - {use: write_numbered, with: {path: {text: data.bin}, host: host}}
  - open: {name: in, path: data.bin, flags: [read, direct]}
  - register_file: in
  - register_buffer: dev
  - memset: {buffer: dev, value: 0xA5, stream: s}
  - {file_read: {file: in, buffer: dev, offset: 4KiB, stream: s}, save: got}
  - memcpy: {to: host, from: dev, stream: s}
  - sync: s
  - assert: got == 1_044_480
  - check: {buffer: host, type: u32, equals: element + 1024, count: got / 4}
  - deregister_buffer: dev
  - deregister_file: in
  - close: in
