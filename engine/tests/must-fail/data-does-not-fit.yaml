description: A value is never truncated to its type.
buffers:
  host: {size: 1000, memory: pageable}
steps:
  - fill: {buffer: host, value: element / 2}
