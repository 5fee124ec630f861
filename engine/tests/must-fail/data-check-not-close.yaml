description: NaN equals nothing, nothing finite is close to infinity, and a tolerance has an edge.
matrix:
  problem: [nan, infinity, edge]
buffers:
  host: {size: 16, memory: pageable}
steps:
  - let: {zero: 0.0}
  - when: problem == "nan"
    steps:
      - fill: {buffer: host, type: f32, value: zero / zero}
      - check: {buffer: host, type: f32, equals: zero / zero}
  - when: problem == "infinity"
    steps:
      - fill: {buffer: host, type: f64, value: 1}
      - check: {buffer: host, type: f64, equals: 1 / zero, tolerance: 0.5}
  - when: problem == "edge"
    steps:
      - fill: {buffer: host, type: i32, value: 1009 + element}
      - check: {buffer: host, type: i32, equals: 1000, tolerance: 0.01}
