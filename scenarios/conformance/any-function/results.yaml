name: any-function-results
description: What `call` makes works in other ops, and it reaches functions that have no op.
tags: [conformance, call]

buffers:
  host: {size: 64, memory: pinned}

steps:
  - call: {function: {hip: hipStreamCreate, cuda: cudaStreamCreate}, args: [{out: stream, save: s}]}
  - call:
      function: {hip: hipMalloc, cuda: cudaMalloc}
      args: [{out: device, save: dev, size: 64}, {u64: 64}]
  - call: {function: {hip: hipMemsetAsync, cuda: cudaMemsetAsync}, args: [dev, {i32: 7}, {u64: 64}, s]}
  - memcpy: {to: host, from: dev, stream: s}
  - sync: s
  - check: {buffer: host, equals: 7}
  - free: dev
  - destroy: s
  - call: {function: {hip: hipSetDevice, cuda: cudaSetDevice}, args: [{i32: -1}]}
    expect: invalid_device

  # `cpu` has only the functions that ops call.
  - when: backend != "cpu"
    steps:
      - call:
          function: {hip: hipDeviceGetName, cuda: cuDeviceGetName}
          library: driver
          args: [host, {i32: 64}, {i32: 0}]
      - {call: {function: strlen, library: c, args: [host], returns: u64}, save: length}
      - assert: length > 0 and length < 64
