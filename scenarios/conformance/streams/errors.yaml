name: streams-errors
# A destroyed stream is left out: using one is undefined on CUDA and on HIP 7.
description: The stream ops refuse a bad flag, output or handle.
tags: [conformance, streams, errors]

streams: [s]
events: [e]

steps:
  - {create_stream: {out: null}, expect: invalid_value}
  - {create_stream: {flags: non_blocking, out: null}, expect: invalid_value}
  - {create_stream: {priority: high, out: null}, expect: invalid_value}
  - {create_stream: {flags: 0x80}, expect: invalid_value}
  - {create_stream: {flags: 0x80, priority: high}, expect: invalid_value}
  - {destroy: default, expect: invalid_handle}
  - {destroy: per_thread, expect: invalid_handle}
  - {wait_event: {stream: s, event: null}, expect: invalid_handle}
  - {wait_event: {stream: s, event: e, flags: 0x80}, expect: invalid_value}
  - call: {function: {hip: hipLaunchHostFunc, cuda: cudaLaunchHostFunc}, args: [s, null, null]}
    expect: invalid_value
