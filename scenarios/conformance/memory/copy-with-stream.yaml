description: hipMemcpyWithStream copies in its stream's order, and returns when the copy is done. CUDA has no such function.
tags: [conformance, memory, blocking]
requires: backend != "cuda"
extends: ../shared.yaml
stall: 10s

streams: {s: {flags: non_blocking}, other: {flags: non_blocking}}
buffers:
  dev: {size: 1KiB}
  source: {size: 1KiB, memory: pinned}
  result: {size: 1KiB, memory: pinned}

steps:
  - fill: {buffer: source, value: 1}
  - hipMemcpyWithStream: [dev, source, 1KiB, hipMemcpyHostToDevice, s]

  # It waits for what its own stream holds.
  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemsetAsync: [dev, 2, 512, s]
  - hipMemcpyWithStream: [result, dev, 1KiB, hipMemcpyDefault, s]
  - use: has_blocked
  - check: {buffer: result, equals: "if(element < 512, 2, 1)"}

  # It does not wait for another stream.
  - hold: {gate: g, stream: other}
  - hipMemcpyWithStream: [result, dev + 512, 512, hipMemcpyDeviceToHost, s]
  - check: {buffer: result, equals: 1}
  - {query: other, expect: not_ready}
  - release: g
  - sync: other

  - {hipMemcpyWithStream: [null, dev, 1KiB, hipMemcpyDeviceToHost, s], expect: invalid_value}
