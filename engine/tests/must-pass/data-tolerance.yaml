description: Tolerance is relative, for integers too, and the two zeros are equal.
buffers:
  host: {size: 64, memory: pageable}
steps:
  - fill: {buffer: host, type: f32, value: 1000.5}
  - check: {buffer: host, type: f32, equals: 1000, tolerance: 0.001}
  - fill: {buffer: host, type: i32, value: -1009}
  - check: {buffer: host, type: i32, equals: -1000, tolerance: 0.01}
  - fill: {buffer: host, value: 0}
  - fill: {buffer: host + 7, count: 1, value: 0x80}
  - check: {buffer: host, type: f64, equals: 0}
