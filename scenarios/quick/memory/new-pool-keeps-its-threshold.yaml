description: A release threshold that is set before a pool's first allocation keeps freed memory in the pool.
tags: [memory, pools]
known_failures:
  - when: backend == "hip" and runtime_version == 702
    verdict: fail
    reason: HIP 7.2 ignores a threshold that is set before the first allocation

streams: [s]

steps:
  - create_pool: p
  - set_pool_attribute: {pool: p, name: release_threshold, value: 1GiB}
  - alloc: {name: b, size: 64MiB, pool: p, stream: s}
  - free: {buffer: b, stream: s}
  - sync: s
  - {pool_attribute: {pool: p, name: reserved}, save: kept}
  - assert: kept >= 64MiB
  - destroy_pool: p
