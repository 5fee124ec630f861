description: How long an empty launch takes to return and to finish, against the number of threads that launch.
tags: [perf, launches, threads]
params: {settle: 200ms, duration: 2s}
matrix:
  launchers: [1, 4, 16, 64]
warmup: settle
timeout: settle + duration + 60s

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
      - repeat: {for: settle + duration}
        steps:
          - {launch: {kernel: empty, stream: s}, measure: launch}
          - sync: s
          - measure: launch_and_sync
            steps:
              - launch: {kernel: empty, stream: s}
              - sync: s
