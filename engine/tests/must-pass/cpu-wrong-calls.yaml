description: Stale handles and wrong values give statuses.
requires: backend == "cpu"  # a real runtime may crash on a stale handle
buffers:
  dev: {size: 100}
  host: {size: 8KiB, memory: pageable}
kernels:
  registered: {builtin: empty, via: registered}
steps:
  - create_stream: stream
  - create_event: event
  - load_module: {name: module, builtin: empty}
  - get_function: {name: empty, module: module}
  - {get_function: {name: absent, module: module}, expect: not_found}
  - {launch: {kernel: empty, block: 2048}, expect: invalid_value}
  - {launch: {kernel: empty, block: [64, 32]}, expect: invalid_value}
  - {launch: {kernel: empty, shared: 1MiB}, expect: invalid_value}
  - {load_module: {name: missing, binary: missing.so, via: file}, expect: file_not_found}
  - {load_module: {name: text, binary: cpu-wrong-calls.yaml}, expect: invalid_image}
  - last_error  # module calls never set it
  - {launch: {kernel: registered, grid: 0}, expect: invalid_value}
  - sync: event
  - {last_error, expect: invalid_value}
  - last_error

  - {elapsed: {from: event, to: event}, expect: invalid_handle}
  - destroy: stream
  - destroy: event
  - unload_module: module
  - create_stream: successor
  - {sync: stream, expect: invalid_handle}
  - {destroy: stream, expect: invalid_handle}
  - {destroy: default, expect: invalid_handle}
  - {query: event, expect: invalid_handle}
  - {launch: {kernel: empty}, expect: invalid_handle}
  - {unload_module: module, expect: invalid_handle}

  - {memcpy: {to: dev, from: host, size: 101}, expect: invalid_value}
  - {memcpy: {to: host, from: dev + 200, size: 1}, expect: invalid_value}
  - {memset: {buffer: dev + 1, value: 0, size: 100}, expect: invalid_value}
  - hipMemset3D: [{ptr: dev, pitch: 16, ysize: 4}, 0, [16, 4, 1]]
  - {hipMemset3D: [{ptr: dev, pitch: 16, ysize: 3}, 0, [16, 4, 1]], expect: invalid_value}
  - {hipMemset3D: [{ptr: dev, pitch: 16, ysize: 0}, 0, [16, 4, 1]], expect: invalid_value}
  - {alloc: {name: huge, size: 1024 * 1024 * 1GiB}, expect: out_of_memory}
  - free: dev
  - alloc: {name: next, size: 100}
  - {memcpy: {to: dev, from: host, size: 4}, expect: invalid_value}
  - {free: dev, expect: invalid_value}
