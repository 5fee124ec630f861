description: Each case needs something that the device lacks.
matrix:
  feature: [array, range_attribute, address_in_variable]
buffers:
  shared: {size: 4KiB, memory: managed}
  host: {size: 8, memory: pinned}

steps:
  - when: feature == "array"
    call:
      function: hipMallocArray
      args: [{out: pointer, save: array}, {ref: {struct: [{i32: 32}, {i32: 0}, {i32: 0}, {i32: 0}, {i32: 2}]}}, {u64: 16}, {u64: 16}, {u32: 0}]
  - when: feature == "range_attribute"
    call: {function: hipMemRangeGetAttribute, args: [{out: i32, save: read_mostly}, {u64: 4}, {i32: 1}, shared, {u64: 4KiB}]}
  - when: feature == "address_in_variable"
    steps:
      - load_module:
          name: m
          code: |
            __device__ int target;
            __device__ int* address = &target;
            __global__ void follow() { *address = 1; }
      - get_global: {name: address, module: m}
      - memcpy: {to: host, from: address}
      - {hash: host, save: held}
      - fill: {buffer: host, value: 0}
      - {hash: host, save: of_zeros}
      - assert: held != of_zeros
