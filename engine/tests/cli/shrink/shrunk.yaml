# Shrunk from case[memory=pinned], which has 9 steps.
# fails 2 of 2 on hip 7.99: pass 29: element 0 of `host` is 6, expected 7 (1 of 1 differ)
# It passes on cpu.
params: {passes: 31}
buffers:
  dev: {size: 1}
  host: {size: 1, memory: pinned}
routines:
  fetch:
    - memcpy: {to: host, from: dev}
steps:
  - memset: {buffer: dev, value: 7}
  - repeat: passes
    steps:
      - use: fetch
      - check: {buffer: host, equals: 7}
