description: A full queue blocks its submitter until the stream moves, and loses nothing.
params: {launches: 20000}
streams: [held]
gates: [gate]
counters: [queued]
buffers:
  total: {size: 4, memory: mapped}
kernels:
  bump: {builtin: bump}
setup:
  - fill: {buffer: total, value: 0}
  - hold: {gate: gate, stream: held}
threads:
  flood:
    count: 2
    steps:
      - repeat: launches / 2
        steps:
          - launch: {kernel: bump, stream: held, args: [total]}
          - increment: queued
steps:
  - sleep: 200ms
  - assert: queued < launches
  - release: gate
teardown:
  - sync: held
  - check: {buffer: total, type: i32, equals: launches}
