name: graph-branches
description: One branch of a graph runs while another waits for it, and CUDA keeps two launches of one executable graph in order.
tags: [conformance, graphs, blocking]
stall: 10s

gates: [held]
streams: {s: {flags: non_blocking}, t: {flags: non_blocking}}
buffers:
  word: {size: 4, memory: mapped}
  launches: {size: 4, memory: mapped}
kernels:
  gate: {builtin: gate, via: registered}
  set: {builtin: set, via: registered}
  bump: {builtin: bump, via: registered}

steps:
  - fill: {buffer: word, value: 0}
  - fill: {buffer: launches, value: 0}
  - hipGraphCreate: [g, 0]
  # The first kernel spins until the second has set the word, or else for longer than `stall` allows.
  - {hipGraphAddKernelNode: [waits, g, [], 0, {func: gate, gridDim: 1, blockDim: 1, kernelParams: [word, 1, 12s]}], racy: true}
  - hipGraphAddKernelNode: [sets, g, [], 0, {func: set, gridDim: 1, blockDim: 1, kernelParams: [word, 1, 1]}]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphLaunch: [x, s]
  - sync: s

  - hipGraphCreate: [h, 0]
  - {hipGraphAddKernelNode: [bumps, h, [], 0, {func: bump, gridDim: 1, blockDim: 1, kernelParams: [launches]}], racy: true}
  - hipGraphInstantiate: [y, h, null, null, 0]
  - hold: {gate: held, stream: t}
  - hipGraphLaunch: [y, t]
  - hipGraphLaunch: [y, s]
  - sleep: 50ms
  - {query: s, expect: {hip: [success, not_ready], otherwise: not_ready}}
  - release: held
  - sync_device
  - check: {buffer: launches, type: i32, equals: 2}
