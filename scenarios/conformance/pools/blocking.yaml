name: pools-blocking
description: Behind a held stream, every pool op returns, except that HIP waits to destroy a pool.
tags: [conformance, memory, pools, blocking]
extends: ../shared.yaml
stall: 10s
matrix:
  flags: [default, non_blocking]
known_failures:
  - when: backend == "hip" and runtime_version == 702 and flags == "default"
    verdict: hang
    reason: HIP 7.2 grows a pool by a command on the default stream, and waits for it

streams:
  s: {flags: "${flags}"}

steps:
  - hold: {gate: g, stream: s}
  - create_pool: p
  - alloc: {name: b, size: 1MiB, pool: p, stream: s}
  - memset: {buffer: b, value: 7, stream: s}
  - free: {buffer: b, stream: s}
  - trim_pool: p
  - pool_attribute: {pool: p, name: reserved}
  - {query: s, expect: not_ready}
  - release: g
  - sync: s

  - {use: hold, with: {stream: s, blocks: backend == "hip"}}
  - alloc: {name: b, size: 1MiB, pool: p, stream: s}
  - free: {buffer: b, stream: s}
  - destroy_pool: p
  - {use: let_go, with: {stream: s, blocks: backend == "hip"}}
