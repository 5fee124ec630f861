streams: [a, b]
buffers:
  first: {size: 1KiB, memory: pinned}
  second: {size: 1KiB, memory: pinned}
steps:
  - hipMalloc: [dev, 1KiB]
  - hipMemsetAsync: [dev, 1, 64, a]
  - cudaMemsetAsync: [dev + 32, 2, 64, b]
  - hipDeviceSynchronize

  # A `call` of a described function has that function's effect.
  - call: {function: cudaMemsetAsync, args: [dev + 512, {i32: 1}, {u64: 64}, a]}
  - memset: {buffer: dev + 512, value: 2, size: 1, stream: b}
  - call: {function: cudaDeviceSynchronize}

  # Only HIP waits to destroy a stream, so that orders nothing.
  - hipStreamCreateWithFlags: [brief, hipStreamNonBlocking]
  - hipMemcpyAsync: [first, dev, 16, hipMemcpyDeviceToHost, brief]
  - hipStreamDestroy: brief
  - {read: {buffer: first}, save: early}
  - hipDeviceSynchronize

  # Both vendors block in a copy between pinned buffers, so this is no race.
  - hipMemcpy2DAsync: [second, 256, first, 256, 100, 4, hipMemcpyDefault, a]
  - fill: {buffer: second, value: 1}
  - hipFree: dev
