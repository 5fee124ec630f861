# The control for reference/killed-worker-thread.yaml: the same calls, but the worker lives.
description: The process exits after a stream's worker thread is suspended with work queued, and then resumed.
tags: [faults, exit]
env: {AMD_DIRECT_DISPATCH: 0}  # HIP on Linux gives streams a worker only with this
timeout: 20s

kernels:
  noop: {builtin: empty, via: registered}

steps:
  - set_device: 0
  - create_stream: s
    new_threads: worker
  - skip: this runtime gives streams no worker thread
    when: len(worker) == 0
  - assert: len(worker) == 1
  - launch: {kernel: noop, stream: s}
  - last_error
  - sync: s
  - create_event: {name: e, flags: [disable_timing]}
  - sleep: 100ms  # let the worker go idle, so that it is not stopped holding a lock
  - suspend: worker
  - record: {event: e, stream: s}
  - sleep: 100ms
  - {query: e, expect: not_ready}  # so this is the thread that serves the stream
  - resume: worker
