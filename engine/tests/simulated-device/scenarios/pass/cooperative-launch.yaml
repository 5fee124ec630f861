description: A cooperative launch runs its kernel.
kernels:
  empty: {builtin: empty}

steps:
  - call:
      function: hipModuleLaunchCooperativeKernel
      args: [empty, {u32: 2}, {u32: 1}, {u32: 1}, {u32: 64}, {u32: 1}, {u32: 1}, {u32: 0}, null, null]
  - sync_device
