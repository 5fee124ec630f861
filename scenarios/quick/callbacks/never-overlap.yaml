# From the bug report ROCm/hip#1205.
description: Slow callbacks that two threads add to one stream run one at a time.
tags: [callbacks, threads]
timeout: 20s

barriers: [together]
counters: [started, finished]
streams: [s]

threads:
  caller:
    count: 2
    steps:
      - barrier: together
      - callback: {stream: s}
        steps:
          - increment: started
          - sleep: 50ms  # time for the other to start, if the runtime lets it
          - assert: started == finished + 1
          - increment: finished

teardown:
  - sync: s
  - assert: finished == 2
