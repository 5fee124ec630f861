description: An event that is not ready is no error.
streams: [s]
events: [e]
gates: [g]
steps:
  - hold: {gate: g, stream: s}
  - record: {event: e, stream: s}
  - {query: e, expect: not_ready}
  - release: g
  - sync: s
  - hipGetLastError
