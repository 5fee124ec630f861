matrix: {mistake: [fraction, huge]}
buffers: {h: {size: 8, memory: pinned}}
steps:
  - when: mistake == "fraction"
    steps:
      - fill: {buffer: h, value: 0}
      - check: {buffer: h, equals: element / 100.0}
  - when: mistake == "huge"
    steps:
      - fill: {buffer: h, value: 0xff}
      - {read: {buffer: h, type: u64}, save: ones}
      - check: {buffer: h, type: i32, equals: ones}
