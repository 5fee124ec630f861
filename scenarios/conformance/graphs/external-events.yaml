description: With the external flag, a captured record or wait becomes a node, and links no streams.
tags: [conformance, graphs, errors]
requires: backend != "hip" or runtime_version >= 604
stall: 10s

gates: [held]
streams: {s: {flags: non_blocking}, t: {flags: non_blocking}}
events: [before, after]
buffers:
  word: {size: 4, memory: mapped}
kernels:
  bump: {builtin: bump}

steps:
  - fill: {buffer: word, value: 0}
  - launch: {kernel: bump, stream: s, args: [word]}
  - hipEventRecordWithFlags: [after, s, hipEventRecordDefault]
  - sync: after
  - begin_capture: s
  - hipStreamWaitEvent: [s, before, hipEventWaitExternal]
  - launch: {kernel: bump, stream: s, args: [word]}
  - hipEventRecordWithFlags: [after, s, hipEventRecordExternal]
  - end_capture: {stream: s, name: g}
  - let: {count: 4}
  - hipGraphGetNodes: [g, nodes, count]
  - assert: count == 3
  - hipGraphEventWaitNodeGetEvent: [nodes(0), awaited]
  - hipGraphEventRecordNodeGetEvent: [nodes(2), recorded]
  - assert: awaited == before and recorded == after

  - instantiate: {name: x, graph: g}
  - hold: {gate: held, stream: t}
  - record: {event: before, stream: t}
  - launch_graph: {graph: x, stream: s}
  - {query: after, expect: not_ready}
  - release: held
  - sync: after
  - check: {buffer: word, type: i32, equals: 2}
  - sync_device

  - {hipEventRecordWithFlags: [after, s, 2], expect: invalid_value}
  - {hipEventRecordWithFlags: [after, s, hipEventRecordExternal], expect: {hip: success, otherwise: illegal_state}}
  # HIP crashes here.
  - {hipStreamWaitEvent: [s, after, hipEventWaitExternal], expect: illegal_state, when: backend != "hip"}
  - begin_capture: s
  - {launch_graph: {graph: x, stream: s}, expect: {hip: success, otherwise: stream_capture_unsupported}}
  - {end_capture: s, expect: {hip: success, otherwise: stream_capture_invalidated}}
