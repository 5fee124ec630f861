gates: [g]
counters: [calls]
barriers: [ready]
streams: [s]
buffers:
  shared: {size: 4KiB, memory: mapped}
threads:
  worker:
    count: 2
    stall: 1s
    kernels:
      set: {builtin: set, via: file}
    events:
      marks: {count: 2, flags: [disable_timing]}
    steps:
      - barrier: ready
      - launch: {kernel: set, block: 32, stream: per_thread, args: [shared + 128 * thread, 1, 32]}
      - {record: marks(1), when: (thread + 1) & 1 == 0, within: 5ms, measure: record}
steps:
  - hold: {gate: g, stream: s}
  - callback: s
    steps:
      - increment: calls
  - {query: s, save: done}
  - release: g
  - destroy: s
assert: calls == 1
