# After the hipModuleLoad stress test in ROCm/hip-tests.
description: Loading and unloading one file 200,000 times never fails, and the process does not grow.
tags: [modules, leaks]
params:
  loads: 200000
  allowance: 4MiB / loads  # 20 bytes a load, at full size
timeout: 60s + loads * 10ms

counters: [reloads]

steps:
  - leak_check: {times: loads, rss: allowance, fds: 0, threads: 0}
    steps:
      - load_module: {name: m, builtin: empty, via: file}
      - unload_module: m
      - increment: reloads
