# After ROCm/xla pull request 1048. To judge the axis, run each value with --set and --json, and `compare` the two.
description: Launch rate and tail latency of 64 threads on 64 streams, by how many hardware queues they share.
tags: [perf, launches, threads]
params: {settle: 200ms, duration: 2s}
matrix:
  queues: [4, 32]
env: {GPU_MAX_HW_QUEUES: "${queues}", CUDA_DEVICE_MAX_CONNECTIONS: "${queues}"}
warmup: settle
timeout: settle + duration + 60s

counters: [launches]
barriers: [streams_made]
kernels:
  empty: {builtin: empty, via: registered}

threads:
  launcher:
    count: 64
    streams:
      s: {flags: [non_blocking]}
    steps:
      - barrier: streams_made  # on CUDA, busy launchers can keep a thread from creating its stream for over a minute
      - repeat: {for: settle + duration}
        steps:
          - repeat: 16
            steps:
              - {launch: {kernel: empty, stream: s}, measure: launch}
          - sync: s
          - increment: {counter: launches, by: 16}

assert: rate(launches) > 0
