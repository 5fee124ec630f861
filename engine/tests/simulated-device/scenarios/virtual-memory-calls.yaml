# The calls of HIP's virtual memory API that give nothing back, on device 0.
routines:
  map:
    params: [at, size, handle]
    steps:
      - call: {function: hipMemMap, args: [at, {u64: size}, {u64: 0}, {u64: handle}, {u64: 0}]}
  allow:
    params: [at, size, access]  # 1 to read, and 3 to write too
    steps:
      - call:
          function: hipMemSetAccess
          args: [at, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: access}]}}, {u64: 1}]
  unmap:
    params: [at, size]
    steps:
      - call: {function: hipMemUnmap, args: [at, {u64: size}]}
  release_handle:
    params: [handle]
    steps:
      - call: {function: hipMemRelease, args: [{u64: handle}]}
