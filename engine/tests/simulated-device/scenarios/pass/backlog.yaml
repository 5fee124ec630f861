description: Host functions and copies that pile up behind a hold all run, in their stream's order.
params: {rounds: 1000}
gates: [g]
counters: [ran]
streams: [s]
buffers:
  numbers: {size: 64KiB + 4 * rounds, memory: pinned}
  seen: {size: 64KiB, memory: pinned}
  dev: {size: 64KiB}

steps:
  - fill: {buffer: numbers, type: i32, value: element}
  - hold: {gate: g, stream: s}
  - repeat: {times: rounds, index: round}
    steps:
      - memcpy: {to: dev, from: numbers + 4 * round, size: 64KiB, stream: s}
      - memcpy: {to: seen, from: dev, stream: s}
      - callback: {stream: s}
        steps:
          - assert: ran == round
          - check: {buffer: seen, type: i32, equals: round, count: 1}
          - increment: ran
  - assert: ran == 0
  - release: g
  - sync: s
  - assert: ran == rounds
