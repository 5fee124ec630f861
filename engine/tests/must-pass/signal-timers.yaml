description: A timer signals until it is stopped, and neither starts a thread nor cuts a sleep short.
counters: [ticks, pokes]
latches: [done]
signals:
  SIGALRM: {counter: ticks, restart: false}
  SIGUSR1: {counter: pokes}
threads:
  lane: {count: 3, steps: [{wait: done}]}
steps:
  - {process_info: threads, save: before}
  - signal: {signal: SIGALRM, every: 1ms, thread: main}
  - wait: ticks >= 5
  - {process_info: threads, save: during}
  - signal: {signal: SIGALRM, every: 0s}
  - let: {at_stop: ticks}
  - sleep: 30ms
  - assert: [during == before, ticks == at_stop]
  - increment: {counter: ticks, by: -ticks}
  - signal: {signal: SIGUSR1, thread: lane}
  - wait: pokes == 3
  - signal: {signal: SIGUSR1, thread: lane(2)}
  - wait: pokes == 4
  - raise: done

# Not on Windows: it has POSIX timers.
