# After ROCm/hip issue 3580. Another program that allocates on the device can disturb this.
description: A buffer whose exporter has ended is given back once the last process closes it.
tags: [ipc, processes, memory, leaks]
params:
  size: 256MiB

ipc_handles: [memory]
barriers:
  opened: {across: processes}
buffers:
  host: {size: 4KiB, memory: pinned}

routines:
  export:
    - alloc: {name: dev, size: size}
    - memset: {buffer: dev, value: 7, size: 4KiB}
    - sync_device
    - ipc_export: {buffer: dev, to: memory}
    - barrier: opened

steps:
  - spawn: {name: exporter, routine: export}
  - ipc_open_buffer: {name: theirs, from: memory}
  - barrier: opened
  - join: exporter
  - memcpy: {to: host, from: theirs}
  - check: {buffer: host, equals: 7}
  - {mem_info: free, save: while_open}
  - ipc_close_buffer: theirs
  - {mem_info: free, save: once_closed}
  - assert: once_closed - while_open >= size / 2
