kernels:
  empty: {builtin: empty}
buffers:
  host: {size: 16, memory: pinned}
steps:
  - launch: {kernel: empty, block: 4294967296}
  - launch: {kernel: empty, grid: [1, 2, 3, 4]}
  - set_device: 1 << 40
  - fill: {buffer: host, value: 256}
  - assert: 9223372036854775807 + 1 > 0
  - assert: 1 / (2 - 2) > 0
  - alloc: {name: a, size: 64KB}
  - alloc: {name: b, size: 010}
  - sleep: 5 sec
  - sleep: 0.5ns
