# After the hipStreamCreateWithFlags tests in ROCm/hip-tests.
description: Work in a blocking stream makes the default stream busy, but never the per-thread one.
tags: [streams]
matrix:
  queried: [default, per_thread]
  held: [blocking, non_blocking]
params:
  busy: queried == "default" and held == "blocking"
timeout: 20s

gates: [g]
streams:
  s:
    flags: ${if(held == "blocking", "default", "non_blocking")}

steps:
  - sync: ${queried}  # a runtime may create it on first use, which is not the test
  - hold: {gate: g, stream: s}
  - query: ${queried}
    expect: ${if(busy, "not_ready", "success")}
  - release: g
  - sync_device
