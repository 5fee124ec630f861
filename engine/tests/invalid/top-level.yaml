params:
  early: late + 1
  late: 1
  path: out.bin
timeout: 5
runs: 0
latches: [stop, stop]
counters: [jobs]
known_failures:
  - {verdict: hang}
expect_exit: {signal: SIGSEG}
threads:
  many: {count: 20000, steps: []}
assert:
  - mean(latency) < 1ms
  - stop
