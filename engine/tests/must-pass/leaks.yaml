counters: [passes]

steps:
  # Growth in the warm-up, and once after it, is no leak.
  - leak_check: {times: 23, warmup: 10, device_memory: 0, fds: 0}
    steps:
      - increment: passes
      - {alloc: {size: 1MiB}, when: passes <= 10 or passes == 20}
      - alloc: {name: b, size: 4KiB}
      - free: b
  - assert: passes == 33
  # Nor is growth at the rate that is allowed.
  - {leak_check: {times: 5, warmup: 0, device_memory: 4KiB}, steps: [{alloc: {size: 4KiB}}]}

# Not on Windows: Wine does not count handles.
