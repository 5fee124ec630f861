# yaml-language-server: $schema=scenario.schema.json
# The line above turns on completion in an editor. Run this file with `scenario-runner run first.yaml`.
description: A memset on a stream is visible on the host after a copy and a sync.

# These are created before the first step, and destroyed after the last.
streams: [s]
buffers:
  dev: {size: 1KiB}
  host: {size: 1KiB, memory: pinned}

# `scenario-runner help memset` explains a step. Each call must succeed, unless its step has `expect`.
steps:
  - memset: {buffer: dev, value: 7, stream: s}
  - memcpy: {to: host, from: dev, stream: s}
  - sync: s
  - check: {buffer: host, equals: 7}
  # A step may also be a function of HIP or CUDA, with its arguments in C's order.
  - {hipSetDevice: [99], expect: invalid_device}
