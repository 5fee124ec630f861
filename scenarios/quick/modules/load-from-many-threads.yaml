# From the bug report ROCm/hip#1846.
description: Threads that load modules at the same moment each get one that works.
tags: [modules, threads]
params: {loaders: 16, rounds: 4}

barriers: [together]

threads:
  loader:
    count: loaders
    streams: [s]
    buffers:
      total: {size: 4, memory: mapped}
    steps:
      - fill: {buffer: total, type: i32, value: 0}
      - repeat: rounds
        steps:
          - barrier: together
          - load_module: {name: m, builtin: bump}
          - get_function: {name: bump, module: m}
          - launch: {kernel: bump, stream: s, args: [total]}
          - sync: s
          - unload_module: m
      - check: {buffer: total, type: i32, equals: rounds}
