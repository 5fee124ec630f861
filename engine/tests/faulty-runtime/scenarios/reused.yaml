description: A stream waits for an event that has been recorded before.
streams: [first, second]
events: [e]
gates: [g]
steps:
  - record: {event: e, stream: first}
  - hold: {gate: g, stream: first}
  - record: {event: e, stream: first}
  - wait_event: {stream: second, event: e}
  - {query: second, expect: not_ready}
  - release: g
  - sync_device
