description: Threads, routines, callbacks, exit handlers and children, over two runs.
runs: 2
streams: [s]
buffers:
  host: {size: 8, memory: pageable}
routines:
  ask: {steps: [get_device]}
threads:
  lane:
    count: 2
    steps: [use: ask, use: ask]
setup:
  - fill: {buffer: host, value: 3}
  - callback: {stream: s}
    steps:
      - check: {buffer: host, equals: 3}
  - sync: s
  - at_exit:
    steps: [device_count]
  - spawn: {name: child, routine: ask, count: 2}
  - join: child
