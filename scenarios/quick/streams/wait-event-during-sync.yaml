# From the bug report ROCm/rocm-systems#11678.
description: A stream can be told to wait for an event while another thread is synchronizing it.
tags: [streams, events, threads]
timeout: 20s

gates: [g]
latches: [syncing, synced]
streams: [s, other]
events: [e]

setup:
  - hold: {gate: g, stream: s}
  - hold: {gate: g, stream: other}
  - record: {event: e, stream: other}  # pending, so that the wait cannot be dropped

threads:
  waiter:
    steps:
      - raise: syncing
      - sync: s
      - raise: synced

steps:
  - wait: syncing
  - sleep: 100ms  # nothing shows when a thread is inside a call
  - wait_event: {stream: s, event: e}  # if this waits for the sync, nobody opens the gate
  - assert: not synced
  - release: g

teardown:
  - sync_device
