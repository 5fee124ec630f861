description: A thread starts and joins another group, which sees the main thread's names. Nobody starts a third.
counters: [seen]
setup:
  - let: {base: 40}
threads:
  parent:
    steps:
      - start: child
      - join: child
      - assert: seen == 1
  child:
    start: manual
    count: 3
    steps:
      - {increment: seen, when: base + thread == 42}
assert:
  - seen == 1
