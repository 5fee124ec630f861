timeout: 2s
gates: [g]
latches: [done]
streams: [s]
setup:
  - hold: {gate: g, stream: s, via: callback}
threads:
  waiter:
    steps:
      - sync: s
      - raise: done
steps:
  - wait: done
  - release: g
