description: A region that is empty, outside its buffer or freed is never touched.
matrix:
  problem: [empty, count, offset, remainder, freed]
buffers:
  host: {size: 10, memory: pageable}
counters: [zero]
steps:
  - {check: {buffer: host, count: zero, equals: 0}, when: problem == "empty"}
  - {fill: {buffer: host, type: u32, count: zero + 3, value: 0}, when: problem == "count"}
  - {fill: {buffer: host + (zero + 11), count: 1, value: 0}, when: problem == "offset"}
  - {check: {buffer: host + (zero + 7), type: u32, equals: 0}, when: problem == "remainder"}
  - free: host
  - fill: {buffer: host, value: 0}
