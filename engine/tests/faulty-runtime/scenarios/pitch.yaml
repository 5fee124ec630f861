description: A 2D copy spreads packed rows over a wider pitch.
streams: [s]
buffers: {dev: {size: 16}, host: {size: 32, memory: pinned}}
steps:
  - fill: {buffer: host, value: 0}
  - hipMemsetAsync: [dev, 7, 16, s]
  - hipMemcpy2DAsync: [host, 16, dev, 8, 8, 2, hipMemcpyDeviceToHost, s]
  - sync: s
  - check: {buffer: host, equals: "if(element % 16 < 8, 7, 0)"}
