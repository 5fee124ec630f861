description: Joined groups start again one by one, with fresh values and their places at the barrier.
counters: [meetings]
barriers: [meet]
threads:
  early:
    start: manual
    count: 2
    steps:
      - barrier: meet
      - increment: meetings
  late:
    start: manual
    steps:
      - barrier: meet
steps:
  - repeat: 4
    steps:
      - start: early
      - sleep: 2ms
      - start: late
      - join: early
      - join: late
assert:
  - meetings == 8
