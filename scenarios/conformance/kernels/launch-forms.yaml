description: Cooperative and extended launches run a kernel as a plain one does.
tags: [conformance, kernels]

streams: [s]
events: [start, stop]
buffers: {dev: {size: 1KiB}, host: {size: 1KiB, memory: pinned}}
kernels:
  set: {builtin: set, via: registered}
  loaded: {builtin: set}

routines:
  has_stored:
    params: [value]
    steps:
      - memcpy: {to: host, from: dev, stream: s}
      - sync: s
      - check: {buffer: host, type: i32, equals: value}

steps:
  - hipLaunchCooperativeKernel: [set, 2, 128, [dev, 1, 256], 0, s]
  - {use: has_stored, with: {value: 1}}
  - hipModuleLaunchCooperativeKernel: [loaded, 2, 1, 1, 128, 1, 1, 0, s, [dev, 2, 256]]
  - {use: has_stored, with: {value: 2}}
  # All the blocks of a cooperative launch must fit on the device at once.
  - {hipLaunchCooperativeKernel: [set, 1_000_000, 128, [dev, 0, 0], 0, s], expect: cooperative_launch_too_large}
  - hipModuleLaunchCooperativeKernel: [loaded, 1_000_000, 1, 1, 128, 1, 1, 0, s, [dev, 0, 0]]
    expect: cooperative_launch_too_large
  - {hipLaunchCooperativeKernel: [null, 1, 1, null, 0, s], expect: invalid_device_function}

  # A registered kernel works where a module's is expected.
  - hipModuleLaunchKernel: [set, 1, 1, 1, 256, 1, 1, 0, s, [dev, 3, 256], null]
  - {use: has_stored, with: {value: 3}}

  - when: backend != "hip" or runtime_version >= 700
    steps:
      - hipLaunchKernelExC: [{gridDim: 2, blockDim: 128, stream: s}, set, [dev, 4, 256]]
      - {use: has_stored, with: {value: 4}}
      - hipLaunchKernelExC:
          - {gridDim: 1, blockDim: 256, stream: s, numAttrs: 1, attrs: [{id: hipLaunchAttributeCooperative, val: {cooperative: 1}}]}
          - set
          - [dev, 5, 256]
      - {use: has_stored, with: {value: 5}}
      - hipDrvLaunchKernelEx:
          - {gridDimX: 1, gridDimY: 1, gridDimZ: 1, blockDimX: 256, blockDimY: 1, blockDimZ: 1, hStream: s}
          - loaded
          - [dev, 6, 256]
          - null
      - {use: has_stored, with: {value: 6}}
      - {hipLaunchKernelExC: [{gridDim: 0, blockDim: 1, stream: s}, set, [dev, 0, 0]], expect: {hip: invalid_configuration, otherwise: invalid_value}}
      - hipLaunchKernelExC:
          - {gridDim: 1_000_000, blockDim: 128, stream: s, numAttrs: 1, attrs: [{id: hipLaunchAttributeCooperative, val: {cooperative: 1}}]}
          - set
          - [dev, 0, 0]
        expect: cooperative_launch_too_large
      - hipLaunchKernelExC: [{gridDim: 1, blockDim: 1, stream: s, numAttrs: 1, attrs: [{id: 99}]}, set, [dev, 0, 0]]
        expect: {hip: invalid_configuration, otherwise: invalid_value}
      - {hipDrvLaunchKernelEx: [null, loaded, [dev, 0, 0], null], expect: invalid_value}

  # HIP's own launches record an event on each side of the kernel. Two of them count threads, and not blocks.
  - when: backend != "cuda"
    steps:
      - hipExtLaunchKernel: [set, 2, 128, [dev, 7, 256], 0, s, start, stop, 0]
      - sync: stop
      - hipEventElapsedTime: [ms, start, stop]
      - {use: has_stored, with: {value: 7}}
      - hipExtModuleLaunchKernel: [loaded, 256, 1, 1, 128, 1, 1, 0, s, null, {packed: [dev, 8, 256]}, null, stop, 0]
      - sync: stop
      - {use: has_stored, with: {value: 8}}
      - hipHccModuleLaunchKernel: [loaded, 256, 1, 1, 64, 1, 1, 0, s, [dev, 9, 256], null, null, null]
      - {use: has_stored, with: {value: 9}}
      - {hipExtLaunchKernel: [null, 1, 1, null, 0, s, null, null, 0], expect: invalid_device_function}
      - {hipExtModuleLaunchKernel: [null, 1, 1, 1, 1, 1, 1, 0, s, null, null, null, null, 0], expect: invalid_handle}
      - {hipHccModuleLaunchKernel: [null, 1, 1, 1, 1, 1, 1, 0, s, null, null, null, null], expect: invalid_handle}
