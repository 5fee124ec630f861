matrix:
  mistake: [race, kernels, freed, destroyed, purposeful]
streams: [s, other]
buffers:
  host: {size: 64, memory: pinned}
  dev: {size: 64}
kernels:
  scale:
    code: "__global__ void scale(int* out, const int* in) { *out = 2 * *in; }"
steps:
  - memcpy: {to: dev, from: host, stream: s}
  - {fill: {buffer: host + 16, value: 1, count: 8}, when: mistake == "race"}
  - {fill: {buffer: host, value: 1}, when: mistake == "purposeful", racy: true}
  - sync: s
  - when: mistake == "kernels"
    steps:
      - alloc: {name: out, size: 4}
      - launch: {kernel: scale, stream: s, args: [out, dev]}
      - launch: {kernel: scale, stream: other, args: [out, dev]}
      - memcpy: {to: host, from: dev, stream: other}
  - when: mistake == "freed"
    steps:
      - free: host
      - check: {buffer: host, equals: 0}
  - when: mistake == "destroyed"
    steps:
      - destroy: other
      - sync: other
