description: One call that takes too long is a hang, long before the timeout. Its thread is listed first.
gates: [shut]
threads:
  lane:
    count: 4
    stall: 500ms
    streams: [s]
    steps:
      - when: thread == 2
        steps:
          - hold: {gate: shut, stream: s, via: callback}
          - sync: s
      - sleep: forever
