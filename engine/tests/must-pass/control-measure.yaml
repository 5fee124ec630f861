description: A histogram has every thread's samples, and a sleep is never short.
threads:
  lane:
    count: 5
    steps:
      - repeat: 4
        steps:
          - {sleep: 2ms, measure: naps}
assert:
  - samples(naps) == 20
  - percentile(naps, 0) >= 2ms
  - slowest(naps) >= mean(naps)
