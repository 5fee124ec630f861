description: One step of a 16-bit float is a difference, and NaN equals nothing.
matrix:
  row:
    - {name: step, type: f16, found: 0.1, expected: 0.10005, tolerance: 0.0}
    - {name: edge, type: bf16, found: 1032.0, expected: 1024.0, tolerance: 0.0078}
    - {name: infinity, type: f16, found: 65520.0, expected: 65504.0, tolerance: 0.5}
    - {name: nan, type: bf16, found: 0.0, expected: 0.0, tolerance: 0.0}
buffers:
  host: {size: 8, memory: pageable}
steps:
  - fill: {buffer: host, type: "${row.type}", value: row.found * row.found / row.found}
  - check: {buffer: host, type: "${row.type}", equals: row.expected * row.expected / row.expected, tolerance: row.tolerance}
