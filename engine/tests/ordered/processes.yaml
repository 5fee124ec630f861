description: Two processes share a buffer. Each step marked `needed` can be taken out to make a mistake.
ipc_handles: [memory]
buffers:
  dev: {size: 64}
  host: {size: 64, memory: pinned}

routines:
  write:
    - ipc_open_buffer: {name: theirs, from: memory}
    - memset: {buffer: theirs, value: 7}
    - sync_device  # needed

steps:
  - memset: {buffer: dev, value: 0}
  - sync_device  # needed
  - ipc_export: {buffer: dev, to: memory}
  - spawn: {name: writer, routine: write}
  - join: writer  # needed
  - memcpy: {to: host, from: dev}
  - join: writer
