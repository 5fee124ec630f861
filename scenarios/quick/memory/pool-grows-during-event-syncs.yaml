# After ROCm/rocm-systems issue 10529.
description: One thread grows a pool while another syncs events, and both keep moving.
tags: [memory, pools, events, threads]
params: {blocks: 200}

latches: [grown]
counters: [syncs]

threads:
  grower:
    stall: 10s
    streams: [s]
    steps:
      - repeat: {times: blocks, index: n}
        steps:
          - alloc: {name: kept, size: 1MiB, stream: s}
          - alloc: {name: passing, size: (1 + n % 7) * 256KiB, stream: s}
          - free: {buffer: passing, stream: s}
          - wait: syncs > n
      - sync: s
      - raise: grown
  waiter:
    stall: 10s
    streams: [s]
    events: [e]
    steps:
      - repeat: {until: grown}
        steps:
          - record: {event: e, stream: s}
          - sync: e
          - increment: syncs
