description: Three polls, of which only the second depends on timing.
streams: [s]
gates: [g]
steps:
  - hold: {gate: g, stream: s}
  - {query: s, expect: any} # behind the gate
  - release: g
  - {query: s, expect: any}
  - sync: s
  - {query: s, expect: any} # after the sync
