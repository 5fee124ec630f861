description: Empty launches per second, against the number of threads that launch on streams of their own.
tags: [perf, launches, threads]
params: {settle: 200ms, duration: 2s}
matrix:
  launchers: [1, 4, 16, 64]
warmup: settle
timeout: settle + duration + 60s

latches: [stop]
counters: [launches]
barriers: [streams_made]
kernels:
  empty: {builtin: empty, via: registered}

threads:
  launcher:
    count: launchers
    streams:
      s: {flags: [non_blocking]}
    steps:
      - barrier: streams_made  # on CUDA, busy launchers can keep a thread from creating its stream for over a minute
      - repeat: {until: stop}
        steps:
          - repeat: 100
            steps:
              - launch: {kernel: empty, stream: s}
          - sync: s
          - increment: {counter: launches, by: 100}

steps:
  - sleep: settle + duration
  - raise: stop

assert: rate(launches) > 0
