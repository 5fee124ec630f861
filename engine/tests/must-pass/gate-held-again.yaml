description: Each release lets through only the holds that were queued before it.
matrix:
  via: [kernel, callback]
gates: [door]
streams: [first, second]
steps:
  - repeat: 3
    steps:
      - hold: {gate: door, stream: first, via: "${via}"}
      - {query: first, expect: not_ready}
      - release: door
      - hold: {gate: door, stream: second, via: "${via}"}
      - sync: first
      - sleep: 2ms
      - {query: second, expect: not_ready}
      - release: door
      - sync: second
