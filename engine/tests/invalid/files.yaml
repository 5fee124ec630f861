streams: [s]
buffers:
  dev: {size: 4KiB}
steps:
  - open: {name: f, path: data.bin}
  - open: {name: typo, path: data.bin, flags: [read, dierct]}
  - open: {name: up, path: inner/../../data.bin}
  - file_read: {file: dev, buffer: dev}
  - file_read: {file: f, buffer: dev, via: posix}
  - file_read: {file: f, buffer: dev, via: posix, stream: s}
  - file_write: {file: f, buffer: dev, stream: s}
  - {hash: {buffer: dev, path: data.bin}, save: both}
