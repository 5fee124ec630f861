description: The default stream waits for a blocking stream that has a priority.
gates: [g]
steps:
  - hipStreamCreateWithPriority: [s, hipStreamDefault, -1]
  - hold: {gate: g, stream: s}
  - {query: default, expect: not_ready}
  - release: g
  - sync_device
