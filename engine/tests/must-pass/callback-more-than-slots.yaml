description: More callbacks than the supervisor can watch run at once, each with its own thread's values.
requires: backend == "cpu"  # a vendor's runtime may run its callbacks one at a time
counters: [running, right]
latches: [go]
setup:
  - let: {base: 1000}
threads:
  lane:
    count: 80
    streams: [s]
    steps:
      - let: {mine: base + thread}
      - callback: {stream: s}
        steps:
          - increment: running
          - wait: go
          - {increment: right, when: mine - base == thread}
      - sync: s
steps:
  - wait: running == 80
  - raise: go
assert:
  - right == 80
