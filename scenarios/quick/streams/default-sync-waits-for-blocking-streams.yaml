# After the hipStreamSynchronize tests in ROCm/hip-tests.
description: Synchronizing the default stream alone waits for the work in ten blocking streams.
tags: [streams]
timeout: 20s

gates: [g]
streams:
  pool: {count: 10}
kernels:
  delay: {builtin: delay}

steps:
  - repeat: {over: pool, index: s}
    steps:
      - hold: {gate: g, stream: s}
      - launch: {kernel: delay, stream: s, args: [20ms]}  # still running if the sync returns early
  - repeat: {over: pool, index: s}
    steps:
      - {query: s, expect: not_ready}
  - release: g
  - sync: default
  - repeat: {over: pool, index: s}
    steps:
      - {query: s, expect: success}
