streams: [a, b]
buffers: {dev: {size: 4}}
steps:
  - memset: {buffer: dev, value: 1, stream: a}
  - memset: {buffer: dev, value: 2, stream: b}
  - sync_device
