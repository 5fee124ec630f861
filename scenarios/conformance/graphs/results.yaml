name: graphs-results
description: Captured work does not run until its graph is launched, and then runs at each launch.
tags: [conformance, graphs]

counters: [callbacks]
streams: [s, other]
buffers:
  dev: {size: 8}
  host: {size: 8, memory: pinned}
kernels:
  bump: {builtin: bump}

steps:
  - memset: {buffer: dev, value: 0}
  - sync_device
  - {capture_status: s, save: before}
  - begin_capture: s
  - {capture_status: s, save: during}
  - launch: {kernel: bump, stream: s, args: [dev]}
  - memset: {buffer: dev + 4, value: 1, stream: s}
  - memcpy: {to: host, from: dev, stream: s}
  - {callback: {stream: s}, steps: [increment: callbacks]}
  - end_capture: {stream: s, name: graph}
  - {capture_status: s, save: after}
  - sync_device
  - assert: [before == "none", during == "active", after == "none", callbacks == 0]

  - instantiate: {name: replay, graph: graph}
  - destroy: graph
  - launch_graph: {graph: replay, stream: s}
  - launch_graph: {graph: replay, stream: s}
  - sync: s
  - launch_graph: {graph: replay, stream: other}
  - sync: other
  - destroy: replay
  - check: {buffer: host, type: i32, equals: "if(element == 0, 3, 0x01010101)"}
  - assert: callbacks == 3

  - {exchange_capture_mode: relaxed, save: first}
  - {exchange_capture_mode: global, save: second}
  - assert: [first == "global", second == "relaxed"]
