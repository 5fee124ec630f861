# After the hipMemPoolTrimTo tests in ROCm/hip-tests.
description: A trim gives back a freed block only once its stream has passed the free.
tags: [memory, pools]
timeout: 20s

gates: [g]
streams: [s]

steps:
  - create_pool: p
  - alloc: {name: large, size: 32MiB, pool: p, stream: s}
  - alloc: {name: small, size: 2KiB, pool: p, stream: s}
  # Not sooner, because of what new-pool-keeps-its-threshold shows.
  - set_pool_attribute: {pool: p, name: release_threshold, value: -1}
  - hold: {gate: g, stream: s}
  - free: {buffer: large, stream: s}
  - {pool_attribute: {pool: p, name: reserved}, save: at_first}
  - trim_pool: p
  - {pool_attribute: {pool: p, name: reserved}, save: while_held}
  - release: g
  - sync: s
  - {pool_attribute: {pool: p, name: reserved}, save: after_sync}
  - trim_pool: p
  - {pool_attribute: {pool: p, name: reserved}, save: at_last}
  - assert: [while_held == at_first, after_sync == at_first, at_last < at_first, at_last > 0]
  - free: {buffer: small, stream: s}
  - sync: s
  - destroy_pool: p
