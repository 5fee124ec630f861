streams: [s]
buffers:
  host: {size: 8KiB, memory: pageable}
  dev: {size: 8KiB}
files:
  f: {path: "data-${pid}.bin", flags: [read, write, create, direct]}
steps:
  - open_driver
  - register_file: f
  - register_buffer: dev
  - file_write: {file: f, buffer: host, via: posix}
  - {file_read: {file: f, buffer: dev + 512, offset: 4KiB}, save: got}
  - {file_write: {file: f, buffer: dev, size: got, stream: s}, save: put}
  - sync: s
  - truncate: {file: f, size: 1}
  - {hash: {path: "data-${pid}.bin"}, save: digest}
  - deregister_buffer: dev
  - deregister_file: f
  - close_driver
