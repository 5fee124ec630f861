description: A struct reaches a kernel by value, with each member in its place, however the kernel is launched.
tags: [conformance, kernels]

streams: [s]
buffers:
  input: {size: 64}
  output: {size: 256}
  host: {size: 256, memory: pinned}
kernels:
  loaded: {source: struct-arguments.hip, entry: spread}
  registered: {source: struct-arguments.hip, entry: spread, via: registered}

routines:
  # The kernel writes every number that it was given, and they count up.
  counts_from:
    params: [first]
    steps:
      - memcpy: {to: host, from: output, stream: s}
      - sync: s
      - check: {buffer: host, type: f64, count: 19, equals: first + element}
      - memset: {buffer: output, value: 0, stream: s}

steps:
  - fill: {buffer: host, type: i32, value: element}
  - memcpy: {to: input, from: host, size: 64}
  - sync_device

  - let: {n: 0}
  - launch:
      kernel: loaded
      stream: s
      args: &arguments
        - n
        - [n + 1, [input + 4 * n, 2], [[n + 3, n + 4], [n + 5, n + 6]], true, n + 8, output]
        - n + 9
        - [n + 10, n + 11, n + 12, n + 13]
        - [n + 14, n + 15]
        - [n + 16, n + 17, n + 18]
  - {use: counts_from, with: {first: 0}}

  - let: {n: 1}
  - launch: {kernel: registered, stream: s, args: *arguments}
  - {use: counts_from, with: {first: 1}}

  # In one block, each struct starts at a multiple of its alignment, and not of its size.
  - let: {n: 2}
  - hipModuleLaunchKernel: [loaded, 1, 1, 1, 1, 1, 1, 0, s, null, {packed: *arguments}]
  - {use: counts_from, with: {first: 2}}

  - let: {n: 3}
  - hipLaunchCooperativeKernel: [registered, 1, 1, *arguments, 0, s]
  - {use: counts_from, with: {first: 3}}

  # A node keeps a copy of its arguments.
  - let: {n: 4}
  - hipGraphCreate: [graph, 0]
  - hipGraphAddKernelNode: [node, graph, [], 0, {func: registered, gridDim: 1, blockDim: 1, kernelParams: *arguments}]
  - let: {n: 5}
  - hipGraphInstantiate: [executable, graph, null, null, 0]
  - hipGraphLaunch: [executable, s]
  - {use: counts_from, with: {first: 4}}
  - hipGraphExecKernelNodeSetParams: [executable, node, {func: registered, gridDim: 1, blockDim: 1, kernelParams: *arguments}]
  - hipGraphLaunch: [executable, s]
  - {use: counts_from, with: {first: 5}}
  - sync: s
  - hipGraphExecDestroy: executable
  - hipGraphDestroy: graph
