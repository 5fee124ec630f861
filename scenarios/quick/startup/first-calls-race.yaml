# From the bug report ROCm/hip#3063.
description: Two threads can make a process's first runtime calls at the same moment.
tags: [startup, threads]
params: {attempts: 20}
runs: attempts  # a runtime starts only once in a process

barriers:
  together: {spin: true}

threads:
  stream_maker:
    steps:
      - barrier: together
      - create_stream: s
      - destroy: s
  event_maker:
    steps:
      - barrier: together
      - create_event: e
      - destroy: e
