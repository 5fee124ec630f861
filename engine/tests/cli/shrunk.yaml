# Shrunk from case[memory=pinned], which has 9 steps.
# fails 2 of 2 on hip 7.99: fail
params: {passes: 31}
matrix: {memory: [pinned]}
buffers:
  dev: {size: 1}
  host: {size: 1, memory: "${memory}"}
routines:
  fetch:
    - memcpy: {to: host, from: dev}
steps:
  - memset: {buffer: dev, value: 7}
  - repeat: passes
    steps:
      - use: fetch
      - check: {buffer: host, equals: 7}
