description: A copy of 35 bytes has all of them.
streams: [s]
buffers: {dev: {size: 35}, host: {size: 35, memory: pinned}}
steps:
  - fill: {buffer: host, value: 0}
  - hipMemsetAsync: [dev, 7, 35, s]
  - hipMemcpyAsync: [host, dev, 35, hipMemcpyDeviceToHost, s]
  - sync: s
  - check: {buffer: host, equals: 7}
