# After the hipModuleLoad stress test in ROCm/hip-tests.
description: Loading and unloading one file 200,000 times never fails, and the process does not grow.
tags: [modules, leaks]
params:
  loads: 200000
  allowance: 4MiB  # 21 bytes a load, at full size
timeout: 60s + loads * 10ms

counters: [reloads]

routines:
  reload:
    params: [times]
    steps:
      - repeat: times
        steps:
          - load_module: {name: m, builtin: empty, via: file}
          - unload_module: m
          - increment: reloads

steps:
  - {use: reload, with: {times: 100}}  # caches and pools fill first
  - {process_info: rss, save: memory_before}
  - {process_info: fds, save: files_before}
  - {use: reload, with: {times: loads}}
  - {process_info: rss, save: memory_after}
  - {process_info: fds, save: files_after}
  - print: "grew by ${memory_after - memory_before} bytes in ${loads} loads"
  - assert: memory_after - memory_before <= allowance
  - assert: files_after == files_before
