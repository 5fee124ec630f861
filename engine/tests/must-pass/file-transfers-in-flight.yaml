description: Each queued write keeps its own offsets, though one step queues them all before the first one runs.
gates: [busy]
streams: [s]
buffers:
  host: {size: 32KiB, memory: pinned}
  dev: {size: 32KiB}
files:
  f: {path: reversed.bin, flags: [read, write, create]}
steps:
  - fill: {buffer: host, value: element / 4KiB}
  - memcpy: {to: dev, from: host}
  - register_file: f
  - hold: {gate: busy, stream: s, via: callback}
  - repeat: {times: 8, index: i}
    steps:
      - file_write: {file: f, buffer: dev + i * 4KiB, size: 4KiB, offset: (7 - i) * 4KiB, stream: s}
        save: put
  - assert: put == 0
  - release: busy
  - sync: s
  - assert: put == 4KiB
  - file_read: {file: f, buffer: host, via: posix}
  - check: {buffer: host, equals: 7 - element / 4KiB}
  - deregister_file: f

# Not on Windows: it has file ops.
