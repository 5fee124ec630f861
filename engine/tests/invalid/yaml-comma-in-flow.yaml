steps:
  - launch: {kernel: k, args: [min(n, 4)]}
