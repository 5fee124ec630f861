description: Gates, callbacks, pools and graphs. Each step marked `needed` can be taken out to make a mistake.
timeout: 3s
gates: [g]
latches: [called]
streams:
  s: {flags: non_blocking}
  other: {flags: non_blocking}
events: [e, joined]
buffers:
  host: {size: 64, memory: pinned}
  word: {size: 4, memory: mapped}
  dev: {size: 64}

steps:
  - hold: {gate: g, stream: s}  # needed
  - memcpy: {to: dev, from: host, stream: s}
  - fill: {buffer: host, value: 1}
  - release: g  # needed
  - {callback: {stream: s}, steps: [{fill: {buffer: host, value: 2}}, {raise: called}]}
  - wait: called  # needed
  - check: {buffer: host, equals: 2}

  - fill: {buffer: word, value: 0}
  - wait_value: {buffer: word, value: 1, stream: s}  # needed
  - memcpy: {to: dev, from: host, stream: s}
  - fill: {buffer: host, value: 3}
  - fill: {buffer: word, type: u32, value: 1}
  - sync: s

  - alloc: {name: pooled, size: 64, stream: s}
  - record: {event: e, stream: s}
  - wait_event: {stream: other, event: e}  # needed
  - memset: {buffer: pooled, value: 0, stream: other}
  - sync: other  # needed
  - free: {buffer: pooled, stream: s}

  - begin_capture: s
  - record: {event: e, stream: s}
  - wait_event: {stream: other, event: e}
  - memset: {buffer: dev, value: 5, stream: other}
  - record: {event: joined, stream: other}
  - wait_event: {stream: s, event: joined}  # needed
  - memcpy: {to: host, from: dev, stream: s}
  - wait_event: {stream: s, event: joined}
  - end_capture: {stream: s, name: graph}
  - instantiate: {name: replay, graph: graph}
  - launch_graph: {graph: replay, stream: s}
  - sync: s  # needed
  - check: {buffer: host, equals: 5}
