matrix: {use: [order, difference, counter]}
counters: [total]
buffers: {h: {size: 8, memory: pinned}}
steps:
  - fill: {buffer: h, value: 0xff}
  - {read: {buffer: h, type: u64}, save: v}
  - {assert: v < 100, when: use == "order"}
  - {let: {less: v - 1}, when: use == "difference"}
  - {increment: {counter: total, by: v}, when: use == "counter"}
