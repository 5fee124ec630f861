description: Time that a thread spends suspended inside a call does not count towards its stall.
gates: [shut]
latches: [held]
threads:
  lane:
    stall: 700ms
    streams: [s]
    steps:
      - hold: {gate: shut, stream: s, via: callback}
      - raise: held
      - sync: s
steps:
  - wait: held
  - sleep: 50ms
  - suspend: lane
  - sleep: 1s
  - release: shut
  - resume: lane
