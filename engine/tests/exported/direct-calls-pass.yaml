description: Direct calls at the edges of what their arguments take.
streams: [s, overwritten]
gates: [g]
buffers: {dev: {size: 64}, host: {size: 64, memory: pinned}, lost: {size: 64, memory: pinned}}
routines:
  refused: {params: [out], steps: [{hipEventCreate: out, expect: invalid_value}]}
setup:
  - hold: {gate: g, stream: s}
threads:
  by_op: {steps: [sync: s]}
  by_name: {steps: [hipStreamSynchronize: s]}
steps:
  - wait_inside: {threads: by_op, op: hipStreamSynchronize}
  - wait_inside: {threads: by_op, op: sync}
  - wait_inside: {threads: by_name, op: cudaStreamSynchronize}
  - release: g

  # What a failed call overwrote is gone, and is not destroyed at the end.
  - {hipHostMalloc: [lost, 1PiB, 0], expect: error}
  - assert: lost == null and len(lost) == 0
  - {hipStreamCreateWithFlags: [overwritten, 99], expect: invalid_value}
  - {use: refused, with: {out: null}}
  - {hipHostGetDevicePointer: [past_the_end, host + 128, 0], expect: any}
  - assert: len(past_the_end) == 0

  - let: {pattern: 0xdeadbeef, negative: -2}
  - cuMemsetD32: [dev, 0xdeadbeef, 4]
  - hipMemsetD32: [dev + 16, pattern, 4]
  - cuMemsetD32: [dev + 32, negative, 8]
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: u32, equals: "if(element < 8, pattern, 0xfffffffe)"}
  - hipPointerGetAttributes: [attributes, dev]
  - assert: attributes.type == cudaMemoryTypeDevice and hipMemoryTypeHost != attributes.type
