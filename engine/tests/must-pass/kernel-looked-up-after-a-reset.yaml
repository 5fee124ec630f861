kernels: {set: {builtin: set, via: registered}}
steps:
  - hipGetFuncBySymbol: [before, set]
  - hipDeviceReset
  - hipGetFuncBySymbol: [after, set]
  - hipFuncGetAttribute: [threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, after]
  - assert: threads > 0
