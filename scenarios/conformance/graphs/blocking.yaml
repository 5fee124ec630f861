name: graphs-blocking
description: Behind a held stream, every graph op returns, and the replay waits its turn.
tags: [conformance, graphs, blocking]
stall: 10s

gates: [g]
streams: [s]
buffers:
  word: {size: 4, memory: mapped}
kernels:
  bump: {builtin: bump}

steps:
  - fill: {buffer: word, value: 0}
  - hold: {gate: g, stream: s}
  - begin_capture: s
  - launch: {kernel: bump, stream: s, args: [word]}
  - end_capture: {stream: s, name: graph}
  - instantiate: {name: replay, graph: graph}
  - launch_graph: {graph: replay, stream: s}
  - destroy: graph
  - {query: s, expect: not_ready}
  - check: {buffer: word, equals: 0}
  - release: g
  - sync: s
  - check: {buffer: word, type: i32, equals: 1}
  - destroy: replay
