# After ROCm/hipFile pull request 223.
description: A thread that has made no runtime call can read through what the main thread registered.
tags: [files, threads]
include: [shared.yaml]
buffers:
  host: {size: 1MiB, memory: pinned}
  dev: {size: 1MiB}

setup:
  - {use: write_numbered, with: {path: {text: data.bin}, host: host}}
  - memset: {buffer: dev, value: 0xA5}
  - sync_device
  - open: {name: in, path: data.bin, flags: [read, direct]}
  - register_file: in
  - register_buffer: dev

threads:
  reader:
    steps:
      - {file_read: {file: in, buffer: dev}, save: got}
      - assert: got == 1MiB

teardown:
  - fill: {buffer: host, value: 0}
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: u32, equals: element}
  - deregister_buffer: dev
  - deregister_file: in
  - close: in
