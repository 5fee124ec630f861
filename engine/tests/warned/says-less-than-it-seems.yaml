params: {largest: 0xffffffffffffffff}
counters: [corrupt]
buffers: {h: {size: 8, memory: pinned}}
routines:
  teardown: [fail: never]
steps:
  - fill: {buffer: h, value: 0.25}
  - check: {buffer: h, type: f32, equals: 7, tolerance: 1}
  - {read: {buffer: h, type: u64}, save: zero}
  - assert: zero > largest
  - fill: {buffer: h, type: f32, value: 16777216}
  - check: {buffer: h, type: f32, equals: 16777217}
  - assert: []
assert: corrupt == 0
