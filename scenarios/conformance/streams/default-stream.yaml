description: The default stream waits for blocking streams, and they for it. A non-blocking stream stands apart.
tags: [conformance, streams]
timeout: 20s

gates: [g]
streams:
  blocking: {}
  independent: {flags: non_blocking}
events: [e]

steps:
  - hold: {gate: g, stream: blocking}
  - {query: default, expect: not_ready}
  - record: {event: e, stream: default}
  - {query: e, expect: not_ready}
  - release: g
  - sync_device

  - hold: {gate: g, stream: independent}
  - query: default
  - record: {event: e, stream: default}
  - sync: e
  - release: g
  - sync_device

  - hold: {gate: g, stream: default}
  - {query: blocking, expect: success}  # it has no work of its own yet
  - record: {event: e, stream: independent}
  - sync: e
  - record: {event: e, stream: blocking}
  - {query: e, expect: not_ready}
  - release: g
  - sync_device
