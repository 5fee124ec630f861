name: pools-results
description: A pool counts what is in use, and keeps freed memory up to its threshold.
tags: [conformance, memory, pools]

streams: [s]
buffers:
  host: {size: 4KiB, memory: pinned}

steps:
  - create_pool: p
  - {pool_attribute: {pool: p, name: release_threshold}, save: threshold}
  - {pool_attribute: {pool: p, name: reuse_allow_opportunistic}, save: reuses}
  - assert: [threshold == 0, reuses == 1]
  - alloc: {name: b, size: 1MiB, pool: p, stream: s}
  - memset: {buffer: b, value: 7, stream: s}
  - memcpy: {to: host, from: b, stream: s}
  - {pool_attribute: {pool: p, name: used}, save: used}
  - free: {buffer: b, stream: s}
  - sync: s
  - check: {buffer: host, equals: 7}
  - {pool_attribute: {pool: p, name: used}, save: left}
  - {pool_attribute: {pool: p, name: used_high}, save: peak}
  - {pool_attribute: {pool: p, name: reserved}, save: released}
  - assert: [used == 1MiB, left == 0, peak == 1MiB, released == 0]

  - set_pool_attribute: {pool: p, name: release_threshold, value: 1GiB}
  - get_pool: {name: usual, which: default}
  - set_pool: p
  - alloc: {name: b, size: 1MiB, stream: s}
  - free: {buffer: b, stream: s}
  - sync: s
  - get_pool: current
  - {pool_attribute: {pool: current, name: reserved}, save: kept}
  - trim_pool: p
  - {pool_attribute: {pool: p, name: reserved}, save: trimmed}
  - assert: [kept >= 1MiB, trimmed == 0]
  - set_pool: usual
  - destroy_pool: p
