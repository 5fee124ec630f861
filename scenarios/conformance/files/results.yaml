name: files-results
description: Each way to write and read a file moves the right bytes, and stops at its end.
tags: [conformance, files]

streams: [s]
buffers:
  host: {size: 16KiB, memory: pinned}
  dev: {size: 16KiB}

steps:
  - fill: {buffer: host, type: u32, value: element}
  - memcpy: {to: dev, from: host}
  - open_driver
  - open: {name: f, path: data.bin, flags: [read, write, create, direct]}
  - register_file: f
  - register_buffer: dev

  - file_write: {file: f, buffer: host, size: 4KiB, via: posix}
  - file_write: {file: f, buffer: dev + 4KiB, size: 4KiB, offset: 4KiB}
  - {file_write: {file: f, buffer: dev + 8KiB, offset: 8KiB, stream: s}, save: written}
  - sync: s
  - fill: {buffer: host, value: 0}
  - file_read: {file: f, buffer: host, via: posix}
  - check: {buffer: host, type: u32, equals: element}

  - truncate: {file: f, size: 12KiB}
  - {file_read: {file: f, buffer: dev, size: 8KiB, offset: 8KiB + 4}, save: short}
  - {file_read: {file: f, buffer: dev, offset: 12KiB}, save: none}
  - {file_read: {file: f, buffer: dev + 4KiB, size: 4KiB, stream: s}, save: queued}
  - sync: s
  - assert: [written == 8KiB, short == 4KiB - 4, none == 0, queued == 4KiB]
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: u32, equals: element + 2049, count: 1023}
  - check: {buffer: host + 4KiB, type: u32, equals: element, count: 1024}

  - deregister_buffer: dev
  - deregister_file: f
  - close: f
  - close_driver
