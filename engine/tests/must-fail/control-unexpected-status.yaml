description: A status that was not expected fails the step, and the rest is skipped.
gates: [closed]
streams: [s]
steps:
  - hold: {gate: closed, stream: s}
  - {query: s, expect: success}
teardown:
  - print: never
