description: In a function's per-thread form, the default stream is the thread's own.
tags: [conformance, streams]

gates: [g]
latches: [called, called_back]
events: [e]
buffers: {dev: {size: 1KiB}, host: {size: 1KiB, memory: pinned}}
kernels: {set: {builtin: set, via: registered}}

steps:
  - hipStreamGetFlags_spt: [default, flags]
  - hipStreamGetPriority_spt: [default, priority]
  - assert: [flags == 0, priority == 0]
  - hipLaunchKernel_spt: [set, 1, 256, [dev, 0, 256], 0, default]  # so that the kernel is loaded
  - hipStreamSynchronize_spt: default

  - hold: {gate: g, stream: per_thread}
  - hipLaunchKernel_spt: [set, 1, 256, [dev, 7, 256], 0, default]
  - hipMemcpyAsync_spt: [host, dev, 1KiB, hipMemcpyDeviceToHost, default]
  - hipLaunchHostFunc_spt: [default, {steps: [raise: called]}, null]
  - hipStreamAddCallback_spt: [default, {steps: [raise: called_back]}, null, 0]
  - hipEventRecord_spt: [e, default]
  - hipStreamWaitEvent_spt: [default, e, 0]
  - {hipStreamQuery_spt: default, expect: not_ready}
  - release: g
  - sync: per_thread
  - assert: called and called_back
  - check: {buffer: host, type: i32, equals: 7}

  - hipLaunchCooperativeKernel_spt: [set, 1, 256, [dev, 8, 256], 0, default]
  - hipMemcpy_spt: [host, dev, 1KiB, hipMemcpyDeviceToHost]
  - check: {buffer: host, type: i32, equals: 8}
  - {hipStreamGetFlags_spt: [default, null], expect: invalid_value}
  - {hipLaunchHostFunc_spt: [default, null, null], expect: invalid_value}
