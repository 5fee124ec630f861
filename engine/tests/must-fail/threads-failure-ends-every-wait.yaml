description: One of many threads fails while the others wait in every way, and none of them goes on.
latches: [never]
counters: [waiting]
gates: [by_kernel, by_callback]
barriers:
  asleep: {}
  spinning: {spin: true}
threads:
  lane:
    count: 200
    streams: [s]
    steps:
      - {hold: {gate: by_kernel, stream: s}, when: thread == 0}
      - {hold: {gate: by_callback, stream: s, via: callback}, when: thread == 1}
      - increment: waiting
      - {sync: s, when: thread < 2}
      - {sleep: forever, when: thread == 2}
      - {wait: never, when: thread == 3}
      - {wait: waiting < 0, when: thread == 4}
      - {barrier: spinning, when: thread == 5}
      - when: thread == 137
        steps:
          - wait: waiting == 200
          - assert: thread != 137
      - {barrier: asleep, when: thread > 5}
      - print: "thread ${thread} went on"
teardown:
  - print: the main thread went on
