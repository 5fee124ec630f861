# Not on Windows: nothing is known to lie before a buffer there, or beyond its one guard page.
description: An access near a buffer is caught in the slack, in the guard pages and beyond them.
matrix:
  at:
    - {name: first_in_slack, size: 1000, index: 250, writes: true}
    - {name: last_in_slack, size: 1000, index: 255, writes: true}
    - {name: partly_outside, size: 1002, index: 250, writes: true}
    - {name: guard, size: 1000, index: 256, writes: true}
    - {name: no_slack, size: 1KiB, index: 256, writes: true}
    - {name: read, size: 1KiB, index: 256, writes: false}
    - {name: far, size: 1KiB, index: 1_000_000, writes: false}
    - {name: slack_before, size: 1000, index: -1, writes: true}
    - {name: guard_before, size: 4KiB, index: -1, writes: false}
    - {name: far_in_slack_before, size: 1000, index: -500, writes: true}
buffers:
  out: {size: 4}
  data: {size: at.size}
kernels:
  poke: {source: kernels.hip}
  peek: {source: kernels.hip}
steps:
  - launch: {kernel: poke, args: [data, 0]}
  - {launch: {kernel: poke, args: [data, at.index]}, when: at.writes}
  - {launch: {kernel: peek, args: [data, at.index, out]}, when: not at.writes}
  - launch: {kernel: poke, args: [data, 1]}
  - sync_device
  - free: data
