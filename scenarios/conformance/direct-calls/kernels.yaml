name: direct-kernels
description: Modules and launches, called by either vendor's names.
tags: [conformance, direct-calls, kernels, modules]

streams: [s]
kernels: {registered: {builtin: set, via: registered}}
buffers: {host: {size: 1KiB, memory: pinned}}

steps:
  - hipLaunchKernel: [registered, 1, 256, [host, 7, 256], 0, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: 7}
  - cudaLaunchKernel: [registered, [2, 1], {x: 128, y: 1, z: 1}, [host, 8, 256], 0, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: 8}
  - {hipLaunchKernel: [registered, 1, {x: 256}, [host, 0, 256], 0, s], expect: error}  # its y and z are zero

  - hipModuleLoadData: [m, {builtin: set}]
  - hipModuleGetFunction: [set, m, set]
  - hipFuncGetAttribute: [most, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, set]
  - assert: most >= 256
  - cuFuncSetAttribute: [set, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1KiB]
  - hipModuleLaunchKernel: [set, 1, 1, 1, 256, 1, 1, 0, s, [host, 9, 256], null]
  - sync: s
  - check: {buffer: host, type: i32, equals: 9}
  - cuLaunchKernel: [set, 1, 1, 1, 256, 1, 1, 0, s, null, {packed: [host, 10, 256]}]
  - sync: s
  - check: {buffer: host, type: i32, equals: 10}
  - launch: {kernel: set, block: 256, args: [host, 11, 256], stream: s}
  - sync: s
  - check: {buffer: host, type: i32, equals: 11}

  - {hipModuleGetFunction: [missing, m, no_such_kernel], expect: not_found}
  - assert: missing == null and missing != set
  - hipModuleUnload: m
