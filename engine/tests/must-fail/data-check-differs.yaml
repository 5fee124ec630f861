description: A failed check names the first wrong element and counts them all.
buffers:
  host: {size: 4000, memory: pageable}
steps:
  - fill: {buffer: host, type: f32, value: 2 * element + 1}
  - fill: {buffer: host + 4 * 510, type: f32, count: 3, value: 0.1}
  - check: {buffer: host, type: f32, equals: 2 * element + 1}
