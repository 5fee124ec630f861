name: pools-errors
description: The pool ops refuse a bad size, device, attribute, handle or output.
tags: [conformance, memory, pools, errors]

streams: [s]

steps:
  - {alloc: {size: 8, stream: s, out: null}, expect: invalid_value}
  - {alloc: {size: 1PiB, stream: s}, expect: out_of_memory}
  - alloc: {size: 0, stream: s}
  - {free: {buffer: null, stream: s}, expect: {hip6: invalid_value}}

  # Either free takes either kind of allocation.
  - alloc: {name: pooled, size: 8, stream: s}
  - sync: s
  - free: pooled
  - alloc: {name: plain, size: 8}
  - free: {buffer: plain, stream: s}
  - sync: s

  - {create_pool: {device: devices}, expect: invalid_value}
  - {create_pool: {out: null}, expect: invalid_value}
  - {get_pool: {device: devices}, expect: invalid_value}
  - {get_pool: {which: default, device: devices}, expect: invalid_device}
  - get_pool: {name: usual, which: default}
  - {destroy_pool: usual, expect: invalid_value}
  - {pool_attribute: {pool: usual, name: 99}, expect: invalid_value}
  - {set_pool_attribute: {pool: usual, name: used, value: 0}, expect: invalid_value}
  - {set_pool_attribute: {pool: usual, name: used_high, value: 1}, expect: invalid_value}
  - {alloc: {size: 8, pool: null, stream: s}, expect: invalid_value}
  - {trim_pool: null, expect: invalid_value}
  - {set_pool: null, expect: invalid_value}
  - {destroy_pool: null, expect: invalid_value}
