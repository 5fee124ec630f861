name: streams-results
description: Every kind of stream runs its work in order, and is ready only when that has finished.
tags: [conformance, streams]
timeout: 20s

gates: [g]
counters: [callbacks]
buffers:
  word: {size: 4, memory: mapped}
kernels:
  bump: {builtin: bump}

routines:
  exercise:
    params: [s]
    steps:
      - query: s
      - fill: {buffer: word, value: 0}
      - hold: {gate: g, stream: s}
      - launch: {kernel: bump, stream: s, args: [word]}
      - callback: {stream: s}
        steps: [{check: {buffer: word, type: i32, equals: 1}}, {increment: callbacks}]
      - {query: s, expect: not_ready}
      - check: {buffer: word, equals: 0}
      - release: g
      - sync: s
      - query: s

steps:
  - create_stream: plain
  - create_stream: {name: independent, flags: non_blocking}
  - create_stream: {name: urgent, priority: high}
  - create_stream: {name: clamped, priority: -1000}
  - repeat: {over: [plain, independent, urgent, clamped], index: s}
    steps: [{use: exercise, with: {s: s}}, {destroy: s}]
  - {use: exercise, with: {s: default}}
  - {use: exercise, with: {s: per_thread}}
  - assert: callbacks == 6
