description: Each load of a module has its own globals, with their initial values.
tags: [conformance, kernels, modules]

buffers:
  host: {size: 12, memory: pinned}

steps:
  - repeat: 2
    steps:
      - load_module:
          name: m
          code: |
            __device__ int table[3] = {1, 2, 3};
            __constant__ short factor = 5;
      - {get_global: {name: table, module: m}, save: bytes}
      - get_global: {name: constant, module: m, symbol: factor}
      - assert: [bytes == 12, len(constant) == 2]
      - memcpy: {to: host, from: table}
      - check: {buffer: host, type: i32, equals: element + 1}
      - memcpy: {to: host, from: constant}
      - check: {buffer: host, type: i16, equals: 5, count: 1}
      - memset: {buffer: table, value: 0}
      - {get_global: {module: m, symbol: absent}, expect: not_found}
      - {get_global: {module: null, symbol: table}, expect: invalid_handle}
      - sync_device
      - unload_module: m
