streams:
  pool: {count: 2}
events: [e]
buffers:
  dev: {size: 16}
steps:
  - destroy: pool(1)
  - {sync: pool(1), expect: error}
  - destroy: e
  - create_event: e
  - free: dev
  - {free: dev, expect: cudaErrorInvalidValue}
  - {alloc: {size: 16, out: null}, expect: hipErrorInvalidValue}
  - {last_error: , expect: {hip: success, otherwise: invalid_value}}
