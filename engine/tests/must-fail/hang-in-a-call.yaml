description: A timeout points at the thread that is stuck in a runtime call, with its pass and its routine.
timeout: 1s
streams: [s]
gates: [shut]
routines:
  drain:
    steps:
      - sync: s
threads:
  sleeper:
    steps:
      - sleep: forever
steps:
  - repeat: {times: 5, index: n}
    steps:
      - {hold: {gate: shut, stream: s, via: callback}, when: n == 2}
      - use: drain
