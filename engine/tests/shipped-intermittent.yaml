# The cases in scenarios/ that a runtime fails only now and then. The tests accept that failure, or a pass.
version: 1
known_failures:
  - id: pool-grows-during-event-syncs
    reason: HIP 7.2 can deadlock between a pool's first allocation and another thread's event sync.
    backend: hip
    runtime_version: 7.2
    verdict: hang
    expect: flaky
