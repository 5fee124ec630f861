streams: [s]
events:
  pool: {count: 2}
buffers:
  dev: {size: 16}
params:
  kind: {text: pinned}
steps:
  - sleep: 50
  - {sync: s, when: 1}
  - record: {event: s}
  - sync: pool
  - sync: pool(2)
  - fill: {buffer: dev, value: 0}
  - alloc: {name: b, size: 1.5, memory: device}
  - alloc: {name: c, size: 1, memory: kind}
  - assert: 1s > 5
  - assert: element == 0
  - assert: rate(s) > 0
  - let: {n: 1}
  - alloc: {name: d, size: 1, memory: "${n}"}
  - {repeat: 2, steps: [{let: {n: 1s}}]}
  - let: {kind: 2}
