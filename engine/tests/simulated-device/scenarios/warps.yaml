description: A kernel's warp is as wide as HIP says, on each GPU.
buffers:
  widths_seen: {size: devices * 4, memory: pinned}
threads:
  user:
    count: devices
    device: thread
    kernels:
      count_lanes: {code: "__global__ void count_lanes(int* out) { *out = __popcll(__ballot(1)); }"}
    steps:
      - launch: {kernel: count_lanes, block: 128, args: [widths_seen + 4 * thread]}
      - sync_device
      - hipGetDeviceProperties: [properties, thread]
      - {read: {buffer: widths_seen + 4 * thread, type: i32}, save: lanes}
      - assert: lanes == properties.warpSize
      - print: "device ${thread} has ${lanes} lanes"
