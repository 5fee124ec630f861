description: Work that stays inside its buffers trips no guard, and each buffer is aligned to 256 bytes.
matrix:
  memory: [device, pinned, managed]
streams: [a, b]
gates: [g]
buffers: {host: {size: 8200, memory: pinned}}
kernels:
  set: {builtin: set}
  aligned: {code: '__global__ void aligned(char* data, int to) { assert((unsigned long long)data % to == 0); }'}
steps:
  - launch: {kernel: aligned, args: [host, 4096]}
  - repeat: {over: [4, 252, 256, 1000, 4092, 4096, 4100, 8200], index: bytes}
    steps:
      - alloc: {name: data, size: bytes, memory: '${memory}'}
      - launch: {kernel: aligned, args: [data, 256]}
      - memset: {buffer: data, value: 1}
      - launch: {kernel: set, stream: a, grid: 9, block: 256, args: [data, 7, bytes / 4]}
      - launch: {kernel: set, stream: b, grid: 9, block: 256, args: [data, 7, bytes / 4]}
      - sync_device
      - memcpy: {to: host, from: data, size: bytes}
      - check: {buffer: host, type: i32, count: bytes / 4, equals: 7}
      - memcpy: {to: data, from: host, size: bytes}
      - {hipMemset: [data + bytes, 0, 1], expect: invalid_value}
      - {hipMemset: [data - 1, 0, 1], expect: invalid_value}
      - free: data
      # A kernel may be given a freed buffer, as long as it leaves it alone.
      - launch: {kernel: set, args: [data, 7, 0]}

  # A copy or a memset that a free overtakes is no kernel, and does nothing.
  - alloc: {name: overtaken, size: 1000, stream: a}
  - hold: {gate: g, stream: b}
  - memset: {buffer: overtaken, value: 1, stream: b}
  - memcpy: {to: host, from: overtaken, size: 1000, stream: b}
  - free: {buffer: overtaken, stream: a}
  - sync: a
  - release: g
  - sync: b

  # A graph's memory opens again for each launch.
  - begin_capture: a
  - alloc: {name: own, size: 1000, stream: a}
  - launch: {kernel: set, stream: a, block: 256, args: [own, 9, 250]}
  - memcpy: {to: host, from: own, size: 1000, stream: a}
  - free: {buffer: own, stream: a}
  - end_capture: {stream: a, name: graph}
  - instantiate: {name: replay, graph: graph}
  - repeat: {times: 300, index: round}
    steps:
      - launch_graph: {graph: replay, stream: a}
      - {sync: a, when: round % 3 == 2}
  - check: {buffer: host, type: i32, count: 250, equals: 9}
