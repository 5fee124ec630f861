# The differences between two vendors that `fuzz` does not report. docs/fuzzing.md explains the keys.
# `cpu` follows CUDA, so most entries are about HIP. docs/differences.md has the scenarios that show them.
version: 1
harmless:
  # Facts of the device
  - {function: "*Launch*", expected: cooperative_launch_too_large, reason: The devices differ in size.}
  - {function: "*", output: "*", state: pitched memory, reason: Each runtime chooses its own pitch.}
  - {function: hipHostGetFlags, output: "*", reason: A runtime may add flags that it gives all pinned memory.}

  # Which error
  - {function: "*", expected: error, got: error, backend: hip, reason: HIP does not promise CUDA's status for a mistake.}
  - function: "*"
    expected: error
    got: error
    state: [during a capture, captured event, on another thread, "null *", "unknown *"]
    backend: cuda
    reason: Such a call often has two mistakes, and a runtime may name either.
  - {function: cudaGetFuncBySymbol, got: success, state: "null *", backend: cuda, reason: The output is optional there.}

  # What the vendors leave open
  - function: ["hipMemset*", "hipMemcpy*", "*Alloc*", "*alloc*"]
    got: [stream_capture_implicit, stream_capture_invalidated, stream_capture_unsupported]
    state: "zero *"
    reason: A call with nothing to do may or may not meet a capture.
  - {function: cudaMallocManaged, got: success, state: zero size, backend: cuda, reason: CUDA does not read the flags then.}
  - {function: "cudaMemRangeGetAttribute*", got: invalid_context, backend: cuda, reason: It does not bind a context to a new thread.}
  - {function: hipStreamCopyAttributes, state: stream of a spoiled capture, reason: It may or may not meet a capture.}
  - {function: hipMemPoolGetAccess, got: invalid_value, state: "*LocationTypeHost*", reason: A device's pool has no use there.}
  - {function: hipPointerGetAttribute, output: "*", state: "*SYNC_MEMOPS", reason: No default is documented.}

  # The last error
  - function: "*LastError"
    state: error of a driver function
    backend: hip
    reason: HIP has one library, so all of its functions set the last error.
  - function: "*LastError"
    state: success after an error
    backend: hip
    runtime_version: 6
    reason: HIP 6 forgets an error after a success.
  - {function: "*LastError", got: not_ready, backend: hip, runtime_version: 6, reason: HIP 6 counts it as an error.}

  # What HIP leaves out
  - {function: "hipCtx*", got: not_supported, backend: hip, reason: HIP's contexts are only names for its devices.}
  - {function: hipDeviceGetLimit, got: unsupported_limit, backend: hip, reason: HIP has fewer limits.}
  - {function: hipPointerGetAttribute, got: not_supported, backend: hip, reason: HIP has fewer attributes.}
  - {function: hipStreamGetFlags, got: invalid_value, state: default stream, backend: hip, reason: HIP wants a handle.}
  - {function: hipMallocManaged, got: invalid_value, state: zero size, backend: hip, reason: HIP wants a size.}
  - function: ["hipMemcpy*", "hipDrvMemcpy*", "hipMemset*"]
    got: stream_capture_implicit
    backend: hip
    reason: HIP allows no synchronous copy or memset while any stream is captured.
  - function: hipMemcpyWithStream
    got: stream_capture_unsupported
    state: during a capture
    backend: hip
    reason: CUDA has no such function, and HIP counts it among those that a capture forbids.

  # What HIP allows
  - {function: [hipFree, hipHostFree], got: success, expected: invalid_value, backend: hip, reason: Either frees both kinds.}
  - {function: [hipHostMalloc, hipHostAlloc], got: success, state: unknown flags, backend: hip, reason: HIP ignores them.}
  - function: ["hipMemPrefetchAsync*", "hipMemAdvise*", hipStreamAttachMemAsync]
    expected: invalid_value
    got: success
    backend: hip
    reason: HIP takes hints about memory that is not managed.
  - function: "hipStreamWriteValue*"
    got: success
    state: [managed memory, memory from a pool]
    backend: hip
    reason: HIP can write to any memory.
  - {function: hipMemPoolSetAccess, expected: not_supported, backend: hip, reason: HIP can make a pool read-only.}
  - {function: hipEventRecordWithFlags, expected: illegal_state, backend: hip, reason: HIP records the event as usual.}
  - function: "*"
    expected: [stream_capture_implicit, stream_capture_isolation, stream_capture_merge, stream_capture_unsupported]
    got: [success, not_ready]
    backend: hip
    reason: HIP forbids fewer calls during a capture.
