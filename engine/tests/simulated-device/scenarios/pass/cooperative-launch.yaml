description: A cooperative launch runs its kernel, on one GPU or on two, unless its grid cannot all be resident.
requires: devices >= 2
streams: [first]
buffers:
  host: {size: 1KiB, memory: pinned}
kernels:
  loaded: {builtin: set}
  registered: {builtin: set, via: registered}

steps:
  - hipModuleLaunchCooperativeKernel: [loaded, 2, 1, 1, 64, 1, 1, 0, first, [host, 1, 128]]
  - hipLaunchCooperativeKernel: [registered, 2, 64, [host + 512, 2, 128], 0, first]
  - sync: first
  - check: {buffer: host, type: i32, equals: 1 + element / 128}
  - {hipLaunchCooperativeKernel: [registered, 10000, 64, [host, 0, 0], 0, first], expect: hipErrorCooperativeLaunchTooLarge}

  - hipSetDevice: 1
  - hipStreamCreate: second
  - hipLaunchCooperativeKernelMultiDevice:
      - - {func: registered, gridDim: 2, blockDim: 64, args: [host, 3, 128], stream: first}
        - {func: registered, gridDim: 2, blockDim: 64, args: [host + 512, 4, 128], stream: second}
      - 2
      - 0
  - sync: first
  - sync: second
  - check: {buffer: host, type: i32, equals: 3 + element / 128}
