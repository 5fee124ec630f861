description: Without host code, the device does not fill in an address that is a variable's initial value.
buffers:
  host: {size: 8, memory: pinned}

steps:
  - load_module:
      name: m
      code: |
        __device__ int target;
        __device__ int* address = &target;
        __global__ void follow() { *address = __builtin_amdgcn_readfirstlane(1); }
  - get_global: {name: address, module: m}
  - memcpy: {to: host, from: address}
  - {hash: host, save: held}
  - fill: {buffer: host, value: 0}
  - {hash: host, save: of_zeros}
  - assert: held != of_zeros
