name: graphs-errors
description: The graph ops refuse a bad mode, stream, handle or output, and calls out of order.
tags: [conformance, graphs, errors]

streams: [s]

steps:
  - {end_capture: s, expect: illegal_state}
  - {begin_capture: default, expect: stream_capture_unsupported}
  - {begin_capture: {stream: s, mode: 9}, expect: invalid_value}
  - {exchange_capture_mode: 9, expect: {hip: invalid_value}}
  - {hipThreadExchangeStreamCaptureMode: [null], expect: invalid_value, when: backend != "cuda"}  # CUDA crashes
  - exchange_capture_mode: global
  - {capture_status: {stream: s, out: null}, expect: invalid_value}

  - begin_capture: s
  - {begin_capture: s, expect: illegal_state}
  - end_capture: {stream: s, name: graph}
  - {instantiate: {graph: graph, out: null}, expect: invalid_value}
  - {instantiate: {graph: null}, expect: invalid_value}
  - {instantiate: {graph: graph, flags: 0x800}, expect: invalid_value}
  - {launch_graph: {graph: null, stream: s}, expect: invalid_value}
  - {destroy: {graph: null}, expect: invalid_value}
  - destroy: graph

  - begin_capture: per_thread
  - end_capture: per_thread
