gates: [g]
streams: [s]
counters: [arrived]

setup:
  - hold: {gate: g, stream: s}

threads:
  lane:
    count: 3
    steps:
      - sleep: thread * 30ms  # no call, so it does not count
      - increment: arrived
      - sync: s

steps:
  - wait_inside: {threads: lane, op: sync, for: 1ms}
  - assert: arrived == 3
  - release: g
