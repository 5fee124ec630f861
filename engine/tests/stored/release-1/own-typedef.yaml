# The vendors' run-time compilers have no standard headers, so kernels declare this type themselves.
kernels:
  store:
    code: |
      typedef unsigned long long uint64_t;
      __global__ void store(uint64_t* result, uint64_t value) { *result = value; }
buffers: {word: {size: 8, memory: mapped}}
steps:
  - launch: {kernel: store, args: [word, 0xffffffffffffffff]}
  - sync_device
  - check: {buffer: word, type: u64, equals: 0xffffffffffffffff}
