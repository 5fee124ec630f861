buffers: {dev: {size: 64}}
steps:
  - hipIpcGetMemHandle: [handle, dev]
  # An op takes it too. A process cannot open its own handle.
  - {ipc_open_buffer: {name: again, from: handle}, expect: error}
