description: A declared handle or buffer may be created by one thread, and used by the others.
latches: [made]
buffers: {host: {size: 16, memory: pageable}}
handles:
  queue: {kind: stream}
  memory: {kind: device_buffer}
threads:
  maker:
    steps:
      - hipStreamCreate: [queue]
      - hipMalloc: [memory, 16]
      - hipMemsetAsync: [memory, 5, 16, queue]
      - raise: made
steps:
  - wait: made
  - hipMemcpyAsync: [host, memory, 16, hipMemcpyDeviceToHost, queue]
  - hipStreamSynchronize: [queue]
  - check: {buffer: host, equals: 5}
