description: A memset of 16-bit elements counts elements, and not bytes.
streams: [s]
buffers: {host: {size: 32, memory: mapped}}
steps:
  - hipMemsetD16Async: [host, 0, 16, s]
  - hipMemsetD16Async: [host, 0x1234, 16, s]
  - sync: s
  - check: {buffer: host, type: u16, equals: 0x1234}
