description: A child starts with its parent's latches and values, and with counters at zero. The report sums them.
latches: [before, after, poked, answered]
counters: [jobs]
signals: {SIGUSR1: poked, SIGUSR2: answered}
setup:
  - raise: before
  - increment: {counter: jobs, by: 10}
  - let: {parent_pid: pid}
  - fork: child
  - when: process == "main"
    steps:
      - raise: after
      - signal: {process: child, signal: SIGUSR1}
      - wait: answered
      - assert: [jobs == 10, not poked, pid == parent_pid]
  - when: process == "child"
    steps:
      - wait: poked
      - assert: [jobs == 0, before, not after, pid != parent_pid]
      - signal: {process: parent, signal: SIGUSR2, thread: main}
threads:
  lane:
    count: 3
    streams: [s]
    steps:
      - {sync: s, measure: syncs}
      - increment: jobs
teardown:
  - {join: child, when: process == "main"}
  - print: "${process} is done"
assert: [jobs == 16, samples(syncs) == 6]

# Not on Windows: it forks.
