name: events-results
description: An event is ready once its stream gets there, orders other streams, and measures time.
tags: [conformance, events]
timeout: 20s

gates: [g]
streams: [s, other]
events: [start, end, after]
kernels:
  delay: {builtin: delay}

steps:
  # One that was never recorded has nothing to wait for.
  - query: end
  - sync: end
  - wait_event: {stream: other, event: end}
  - sync: other

  - record: {event: start, stream: s}
  - hold: {gate: g, stream: s}
  - launch: {kernel: delay, stream: s, args: [2ms]}
  - record: {event: end, stream: s}
  - wait_event: {stream: other, event: end}
  - record: {event: after, stream: other}
  - {query: end, expect: not_ready}
  - {query: after, expect: not_ready}
  - release: g
  - sync: after
  - query: end
  - {elapsed: {from: start, to: end}, save: forward}
  - {elapsed: {from: end, to: start}, save: backward}
  - {elapsed: {from: end, to: end}, save: none}
  - assert: [forward > 0s, backward < 0s, none == 0s]

  - repeat: {over: [blocking_sync, disable_timing], index: flag}
    steps:
      - create_event: {name: e, flags: "${flag}"}
      - record: {event: e, stream: s}
      - sync: e
      - destroy: e
