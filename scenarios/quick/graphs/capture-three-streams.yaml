# After the hipStreamBeginCapture tests in ROCm/hip-tests.
description: A capture pulls in two more streams through events, and one replay runs all of their launches.
tags: [graphs, streams, events]

streams: [origin, left, right]
events: [fork, done]
buffers:
  dev: {size: 4}
  host: {size: 4, memory: pinned}
kernels:
  bump: {builtin: bump}

steps:
  - begin_capture: origin
  - memset: {buffer: dev, value: 0, stream: origin}
  - record: {event: fork, stream: origin}
  - wait_event: {stream: left, event: fork}
  - wait_event: {stream: right, event: fork}
  - {repeat: 2, steps: [launch: {kernel: bump, stream: origin, args: [dev]}]}
  - {repeat: 2, steps: [launch: {kernel: bump, stream: left, args: [dev]}]}
  - {repeat: 3, steps: [launch: {kernel: bump, stream: right, args: [dev]}]}
  - repeat: {over: [left, right], index: branch}
    steps:
      - record: {event: done, stream: branch}
      - wait_event: {stream: origin, event: done}
  - memcpy: {to: host, from: dev, stream: origin}
  - end_capture: {stream: origin, name: graph}
  - instantiate: {name: replay, graph: graph}
  - launch_graph: {graph: replay, stream: origin}
  - sync: origin
  - check: {buffer: host, type: i32, equals: 7}
  - destroy: replay
  - destroy: graph
