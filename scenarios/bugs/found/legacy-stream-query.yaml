description: The legacy stream is not ready while a blocking stream has work, just as the default stream is not.
tags: [bugs, found, streams]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: fail, reason: hipStreamQuery looks at the blocking streams only for a null handle}

streams: [s]
gates: [gate]

steps:
  - hold: {gate: gate, stream: s}
  - {hipStreamQuery: legacy, expect: not_ready}
  - release: gate
  - sync_device
