# After ROCm/hip issue 3876.
description: A thread in thread-local mode may query an event while another thread captures in global mode.
tags: [graphs, events, threads]

streams: [captured, other]
events: [e]
kernels:
  empty: {builtin: empty}

setup:
  - record: {event: e, stream: other}
  - sync: e
  - begin_capture: {stream: captured, mode: global}
  - launch: {kernel: empty, stream: captured}

threads:
  watchdog:
    steps:
      - exchange_capture_mode: thread_local
      - query: e

teardown:
  - end_capture: {stream: captured, name: graph}
  - destroy: graph
