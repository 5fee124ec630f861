# After the hipEventElapsedTime tests in ROCm/hip-tests.
description: The time between two events is not ready until the second has happened.
tags: [events]
timeout: 20s

gates: [g]
streams: [s]
events: [before, after]

steps:
  - record: {event: before, stream: s}
  - sync: before
  - hold: {gate: g, stream: s}
  - record: {event: after, stream: s}
  - elapsed: {from: before, to: after}
    expect: not_ready
  - release: g
  - sync: after
  - elapsed: {from: before, to: after}
    save: took
  - assert: took > 0s
