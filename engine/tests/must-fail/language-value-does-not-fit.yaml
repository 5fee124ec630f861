kernels:
  empty: {builtin: empty}
steps:
  - let: {threads: 1 << 32}
  - launch: {kernel: empty, block: threads + 1}
