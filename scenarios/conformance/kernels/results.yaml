name: kernels-results
description: A kernel gets its arguments and its whole grid, however it was loaded.
tags: [conformance, kernels, modules]

streams: [s]
buffers:
  words: {size: 4KiB, memory: mapped}
kernels:
  registered: {builtin: set, via: registered}
  bump: {builtin: bump}

routines:
  sets:
    params: [kernel, value]
    steps:
      - fill: {buffer: words, value: 0}
      - launch: {kernel: kernel, grid: 4, block: 256, stream: s, args: [words, value, 1000]}
      - sync: s
      - check: {buffer: words, type: i32, equals: "if(element < 1000, value, 0)"}

steps:
  - {use: sets, with: {kernel: registered, value: -1}}
  - repeat: {over: [data, file], index: via}
    steps:
      - load_module: {name: m, builtin: set, via: "${via}"}
      - get_function: {name: found, module: m, entry: set}
      - {use: sets, with: {kernel: found, value: 7}}
      - unload_module: m

  - fill: {buffer: words, value: 0}
  - launch: {kernel: bump, grid: [2, 3, 4], block: [4, 3, 2], shared: 48KiB, args: [words]}
  - sync: default
  - check: {buffer: words, type: i32, equals: 24 * 24, count: 1}
