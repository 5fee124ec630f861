name: memory-blocking
# quick/memory/which-async-copies-block has the asynchronous copies.
description: Behind a held stream, frees and synchronous calls that involve the host block. The rest return.
tags: [conformance, memory, blocking]
extends: ../shared.yaml
stall: 10s

streams: [s]
buffers:
  dev: {size: 4KiB}
  pinned: {size: 4KiB, memory: pinned}

steps:
  - {use: hold_until_blocked, with: {stream: s}}
  - memcpy: {to: dev, from: pinned}
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - memcpy: {to: pinned, from: dev}
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - memset: {buffer: pinned, value: 1}
  - use: has_blocked

  - hold: {gate: g, stream: s}
  - memset: {buffer: dev, value: 1, stream: s}
  - memset: {buffer: dev, value: 1}
  - memcpy: {to: dev + 2KiB, from: dev}
  - alloc: {name: more, size: 4KiB}
  - mem_info
  - {query: s, expect: not_ready}
  - release: g

  - repeat: {over: [more, pinned], index: buffer}
    steps:
      - {use: hold_until_blocked, with: {stream: s}}
      - free: buffer
      - use: has_blocked
