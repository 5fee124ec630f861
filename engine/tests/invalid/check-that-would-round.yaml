buffers: {h: {size: 1KiB, memory: pinned}}
steps:
  - fill: {buffer: h, value: 0}
  - check: {buffer: h, equals: 0.25}
  - check: {buffer: h, type: i32, equals: 1 / 2.0, tolerance: 0.1}
  - check: {buffer: h, type: f32, equals: 1e-50}
  - check: {buffer: h, type: f32, equals: 1e40}
  - check: {buffer: h, type: f16, equals: 1e-8}
  - check: {buffer: h, type: f16, equals: 65520}
  - check: {buffer: h, type: bf16, equals: 3.4e38}
