description: Killed threads can be joined and started again, destroy nothing, and leave no arrival at their barrier.
counters: [arrived, passed]
barriers: [all]
threads:
  victim:
    count: 2
    start: manual
    streams: [s]
    steps:
      - increment: arrived
      - barrier: all
      - increment: passed
setup:
  - init
steps:
  - {start: victim, new_threads: servers}
  - wait: arrived == 2
  - sleep: 20ms
  - suspend: victim(0)
  - kill: victim
  - join: victim
  - sleep: 20ms
  - assert: len(servers) == 2
  - suspend: servers  # they would have ended with their streams
  - start: victim
  - wait: arrived == 4
  - sleep: 20ms
  - assert: passed == 0
  - barrier: all
  - join: victim
  - assert: passed == 2
