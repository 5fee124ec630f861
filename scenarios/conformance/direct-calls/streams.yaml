name: direct-streams
description: Streams, events, host functions and graphs, called by either vendor's names.
tags: [conformance, direct-calls, streams, events, graphs]

counters: [called]
buffers:
  dev: {size: 1KiB}
  host: {size: 1KiB, memory: pinned}

steps:
  - hipStreamCreateWithFlags: [s, hipStreamNonBlocking]
  - cudaStreamCreateWithPriority: [t, cudaStreamDefault, 0]
  - hipStreamGetFlags: [s, flags]
  - assert: flags == cudaStreamNonBlocking
  - assert: s != t and s == s and s != null and default == null and legacy != default

  - hipEventCreateWithFlags: [e, hipEventBlockingSync | cudaEventDisableTiming]
  - hipEventCreate: before
  - hipEventCreate: after
  - hipEventRecord: [before, s]
  - hipMemsetAsync: [dev, 7, 1KiB, s]
  - hipEventRecord: [after, s]
  - record: {event: e, stream: s}
  - hipStreamWaitEvent: [t, e, 0]
  - hipMemcpyAsync: [host, dev, 1KiB, hipMemcpyDeviceToHost, t]
  - let: {seen: 41}
  - hipLaunchHostFunc: [t, {steps: [{check: {buffer: host, equals: 7}}, {increment: {counter: called, by: seen}}]}, null]
  - hipStreamAddCallback: [t, {steps: [{increment: called}]}, null, 0]
  - sync: t
  - assert: called == 42
  - hipEventElapsedTime: [milliseconds, before, after]
  - assert: milliseconds >= 0.0 and milliseconds < 60000.0
  - {hipEventElapsedTime: [milliseconds, e, e], expect: invalid_handle}
  - assert: milliseconds == 0.0  # an output starts at zero, and is saved whatever the status

  - repeat: {over: [default, per_thread, legacy], index: standard}
    steps:
      - hipMemsetAsync: [dev, 8, 1KiB, standard]
      - hipStreamSynchronize: standard
  - sync: legacy

  # HIP's wait takes a mask, and CUDA's does not.
  - hipStreamWriteValue32: [s, host, 5, 0]
  - hipStreamWaitValue32: [t, host, 5, hipStreamWaitValueEq, 0xffffffff]
  - cuStreamWaitValue32: [t, host, 5, CU_STREAM_WAIT_VALUE_GEQ]
  - let: {all_ones: 0xffffffff}
  - hipStreamWaitValue32: [t, host, 5, hipStreamWaitValueEq, all_ones]
  - hipStreamSynchronize: t
  - hipStreamSynchronize: s

  - let: {mode: hipStreamCaptureModeRelaxed}
  - hipThreadExchangeStreamCaptureMode: mode
  - assert: mode == hipStreamCaptureModeGlobal
  - hipStreamBeginCapture: [s, hipStreamCaptureModeThreadLocal]
  - hipStreamIsCapturing: [s, status]
  - assert: status == cudaStreamCaptureStatusActive
  - hipMemsetAsync: [dev, 9, 1KiB, s]
  - hipMemcpyAsync: [host, dev, 1KiB, cudaMemcpyDefault, s]
  - hipStreamEndCapture: [s, g]
  - hipGraphInstantiateWithFlags: [x, g, 0]
  - hipGraphLaunch: [x, s]
  - hipDeviceSynchronize
  - check: {buffer: host, equals: 9}
  - hipGraphExecDestroy: x
  - destroy: g

  - {hipEventCreate: null, expect: invalid_value}
  - {hipStreamCreateWithFlags: [refused, 0x40], expect: invalid_value}
  - assert: refused == null
  - cudaEventDestroy: e
  - hipStreamDestroy: s
  - destroy: t
