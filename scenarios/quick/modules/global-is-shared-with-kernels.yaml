# After the hipModuleGetGlobal tests in ROCm/hip-tests.
description: A module's global has its exact size, and what the host writes there a kernel and a copy both read.
tags: [modules, memory]
matrix:
  reader: [copy, kernel]

buffers:
  host: {size: 64 * 4, memory: pinned}
  out: {size: 64 * 4, memory: mapped}

steps:
  - load_module:
      name: m
      code: |
        __device__ int table[64];
        __global__ void read_table(int* out) { out[threadIdx.x] = table[threadIdx.x]; }
  - get_function: {name: read_table, module: m}
  - {get_global: {name: table, module: m}, save: bytes}
  - assert: bytes == 64 * 4
  - memset: {buffer: table, type: i32, value: 42}
  - when: reader == "copy"
    steps:
      - memcpy: {to: host, from: table}
      - check: {buffer: host, type: i32, equals: 42}
  - when: reader == "kernel"
    steps:
      - launch: {kernel: read_table, block: 64, args: [out]}
      - sync_device
      - check: {buffer: out, type: i32, equals: 42}
  - unload_module: m
