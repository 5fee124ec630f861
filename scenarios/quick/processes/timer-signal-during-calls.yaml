# From the bug report ROCm/rocm-systems#2540.
description: A periodic timer signal, as a sampling profiler sends, fails neither init nor a wait.
tags: [signals, startup]
params: {period: 1ms}
matrix:
  restart: [true, false]

counters: [ticks]
signals:
  SIGALRM: {counter: ticks, restart: restart}
kernels:
  delay: {builtin: delay, via: registered}  # so that the timer starts before the runtime

steps:
  - signal: {signal: SIGALRM, every: period, thread: main}
  - init
  - create_stream: s
  - create_event: {name: done, flags: blocking_sync}
  - let: {before_waits: ticks}
  - repeat: {over: [stream, event, device], index: waiter}
    steps:
      - launch: {kernel: delay, stream: s, args: [50ms]}
      - record: {event: done, stream: s}
      - {sync: s, when: waiter == "stream"}
      - {sync: done, when: waiter == "event"}
      - {sync_device: , when: waiter == "device"}
      - query: done  # a wait that a signal cut short would leave it not ready
  - assert: ticks > before_waits
  - signal: {signal: SIGALRM, every: 0s}
  - destroy: done
  - destroy: s
