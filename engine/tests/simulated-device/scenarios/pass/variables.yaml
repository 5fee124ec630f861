description: Each load of a module has variables of its own, which its kernels and the host's copies share.
buffers:
  out: {size: 4, memory: pinned}
  copied: {size: 4, memory: pinned}

steps:
  - load_module:
      name: first
      code: &source |
        __device__ int total = 10;
        __device__ int* address = &total;
        __global__ void count(int* out) { *out = ++*address; }
  - load_module: {name: second, code: *source}
  - get_function: {name: in_first, module: first, entry: count}
  - get_function: {name: in_second, module: second, entry: count}
  - get_global: {name: total, module: first}
  - memset: {buffer: total, type: i32, value: 40}
  - launch: {kernel: in_first, args: [out]}
  - launch: {kernel: in_first, args: [out]}
  - launch: {kernel: in_second, args: [out]}
  - sync_device
  - memcpy: {to: copied, from: total}
  - check: {buffer: copied, type: i32, equals: 42}
  - check: {buffer: out, type: i32, equals: 11}
