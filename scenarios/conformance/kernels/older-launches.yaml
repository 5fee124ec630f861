description: The launches on several devices at once, and the launch that takes three calls.
tags: [conformance, kernels]
requires: backend != "cpu"

streams: [s]
buffers:
  dev: {size: 1KiB}
  host: {size: 1KiB, memory: pinned}
  arguments: {size: 16, memory: pageable}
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
  - hipModuleLaunchCooperativeKernelMultiDevice:
      - - {function: loaded, gridDimX: 1, gridDimY: 1, gridDimZ: 1, blockDimX: 256, blockDimY: 1, blockDimZ: 1,
           hStream: s, kernelParams: [dev, 1, 256]}
      - 1
      - 0
  - {use: has_stored, with: {value: 1}}
  - {hipModuleLaunchCooperativeKernelMultiDevice: [null, 1, 0], expect: invalid_value}
  - when: backend == "hip"
    steps:
      - hipLaunchCooperativeKernelMultiDevice: [[{func: set, gridDim: 1, blockDim: 256, args: [dev, 2, 256], stream: s}], 1, 0]
      - {use: has_stored, with: {value: 2}}
      - hipExtLaunchMultiKernelMultiDevice: [[{func: set, gridDim: 1, blockDim: 256, args: [dev, 3, 256], stream: s}], 1, 0]
      - {use: has_stored, with: {value: 3}}

      - hipPointerGetAttributes: [attributes, dev]
      - fill: {buffer: arguments, type: u64, count: 1, value: attributes.devicePointer}
      - fill: {buffer: arguments + 8, type: i32, count: 2, value: "if(element == 0, 4, 256)"}
      - hipConfigureCall: [1, 256, 0, s]
      - hipSetupArgument: [arguments, 8, 0]
      - hipSetupArgument: [arguments + 8, 8, 8]
      - hipLaunchByPtr: set
      - {use: has_stored, with: {value: 4}}
