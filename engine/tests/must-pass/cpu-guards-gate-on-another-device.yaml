# Not on Windows: freed memory always closes there.
description: A gate's memory is freed without a wait for the second device, whose kernel is not blamed for that.
gates: [g]
kernels: {delay: {builtin: delay, via: registered}}
steps:
  - set_device: 1
  - create_stream: {name: s}
  - launch: {kernel: delay, stream: s, args: [100ms]}
  - hold: {gate: g, stream: s}
  - release: g
  - set_device: 0
  - at_exit:
    steps: [sleep: 300ms]
