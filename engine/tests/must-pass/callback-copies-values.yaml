description: A callback sees the values from when it was queued, and its own changes stay its own.
gates: [closed]
streams: [s]
steps:
  - let: {kept: 1}
  - hold: {gate: closed, stream: s}
  - repeat: {times: 3, index: n}
    steps:
      - callback: {stream: s}
        steps:
          - let: {kept: kept + n}
          - print: "queued in pass ${n}, with ${kept}"
  - print: all queued
  - release: closed
  - sync: s
  - assert: kept == 1
