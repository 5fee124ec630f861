# From the bug report ROCm/rocm-systems#11678.
description: A stream can be told to wait for an event while another thread is synchronizing it.
tags: [streams, events, threads]
timeout: 10s
known_failures:
  - when: backend == "hip" and runtime_version == 702
    verdict: hang
    reason: HIP 7.2 holds the stream's lock while it synchronizes

gates: [g]
latches: [synced]
streams: [s, other]
events: [e]

setup:
  - hold: {gate: g, stream: s}
  - hold: {gate: g, stream: other}
  - record: {event: e, stream: other}  # pending, so that the wait cannot be dropped

threads:
  waiter:
    steps:
      - sync: s
      - raise: synced

steps:
  - wait_inside: {threads: waiter, op: sync}
  - wait_event: {stream: s, event: e}  # if this waits for the sync, nobody opens the gate
  - assert: not synced
  - release: g

teardown:
  - sync_device
