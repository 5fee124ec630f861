description: Work on layers, variables and batches. Each step marked `needed` can be taken out to make a mistake.
# Not on Windows: a variable's size is not known there before the run.
streams:
  a: {flags: non_blocking}
  b: {flags: non_blocking}
buffers:
  host: {size: 1KiB, memory: pinned}
  plain: {size: 1KiB, memory: pageable}
  dev: {size: 1KiB}
  word: {size: 4, memory: mapped}
kernels:
  k: {code: "__device__ int table[4]; __global__ void k() { table[0]++; }", via: registered}

steps:
  # The second layer's last row is touched, and the bytes between rows are not.
  - hipMalloc3D: [cube, [16, 2, 2]]
  - hipMemset3DAsync: [cube, 1, [16, 2, 2], a]
  - hipMemsetAsync: [cube.ptr + 16, 2, 16, b]
  - sync: a  # needed
  - hipMemsetAsync: [cube.ptr + 3 * cube.pitch, 2, 1, b]
  - sync: b  # needed
  - hipMemcpy3DAsync: [{srcPtr: cube, dstPtr: {ptr: host, pitch: 32, ysize: 4}, extent: [16, 2, 2], kind: hipMemcpyDefault}, a]
  - fill: {buffer: host + 64, count: 64, value: 0}
  - sync: a  # needed
  - fill: {buffer: host + 160, count: 1, value: 0}
  - hipMemcpyParam2DAsync:
      - {srcMemoryType: hipMemoryTypeHost, srcHost: host, srcPitch: 32, srcY: 2, WidthInBytes: 16, Height: 2,
         dstMemoryType: hipMemoryTypeDevice, dstDevice: dev, dstPitch: 16}
      - a
  - fill: {buffer: host, count: 64, value: 0}
  - sync: a  # needed
  - fill: {buffer: host + 96, count: 1, value: 0}

  # A variable is the same bytes by its symbol and by its address.
  - hipGetSymbolAddress: [table, k.table]
  - hipMemcpyToSymbolAsync: [k.table, dev, 4, 8, hipMemcpyDeviceToDevice, a]
  - hipMemsetAsync: [table, 0, 8, b]
  - sync: a  # needed
  - hipMemsetAsync: [table + 8, 0, 4, b]
  - sync: b

  # A batch never blocks for certain. It has read the second source when it returns, and not yet the first.
  - cudaMemcpyBatchAsync:
      [[dev, dev + 16], [plain, plain + 16], [16, 16], 2,
       [{srcAccessOrder: cudaMemcpySrcAccessOrderStream}, {srcAccessOrder: cudaMemcpySrcAccessOrderDuringApiCall}], [0, 1], 2, a]
  - fill: {buffer: plain + 16, count: 16, value: 0}
  - sync: a  # needed
  - fill: {buffer: plain, count: 16, value: 0}

  - hipMemsetAsync: [dev, 1, 16, a]
  - hipStreamBatchMemOp: [a, 1, [{writeValue: {operation: hipStreamMemOpWriteValue32, address: word, value: 1}}], 0]
  - hipStreamBatchMemOp: [b, 1, [{waitValue: {operation: hipStreamMemOpWaitValue32, address: word, value: 1}}], 0]  # needed
  - hipMemsetAsync: [dev, 2, 16, b]
  - sync_device
  - hipFree: cube.ptr
