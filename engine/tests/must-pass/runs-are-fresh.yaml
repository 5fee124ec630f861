description: Each run has a new process, so nothing carries over.
runs: 3
counters: [visits]
steps:
  - increment: visits
assert:
  - visits == 1
