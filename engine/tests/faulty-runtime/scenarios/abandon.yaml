description: A stream that is destroyed still does the work that it was given.
buffers: {host: {size: 16, memory: mapped}}
steps:
  - fill: {buffer: host, value: 0}
  - hipStreamCreate: s
  - hipMemsetAsync: [host, 7, 16, s]
  - hipStreamDestroy: s
  - sync_device
  - check: {buffer: host, equals: 7}
