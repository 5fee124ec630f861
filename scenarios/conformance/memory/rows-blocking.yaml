description: A synchronous 2D copy on the device returns at once, but on HIP 6 only if its direction is stated.
tags: [conformance, memory, blocking]
extends: ../shared.yaml
stall: 10s
matrix:
  direction: [hipMemcpyDeviceToDevice, hipMemcpyDefault]
params:
  blocks: direction == "hipMemcpyDefault" and backend == "hip" and runtime_version < 700

streams: [s]
buffers: {dev: {size: 8KiB}}

steps:
  - {use: hold, with: {stream: s, blocks: blocks}}
  - hipMemcpy2D: [dev + 4KiB, 1KiB, dev, 1KiB, 512, 4, "${direction}"]
  - {use: let_go, with: {stream: s, blocks: blocks}}
