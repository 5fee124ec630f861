description: Suspended threads stand still, and go on where they were.
latches: [stop]
counters: [passes]
threads:
  lane:
    count: 3
    steps:
      - repeat: {until: stop}
        steps: [{increment: passes}, {sleep: 10us}]
steps:
  - repeat: 20
    steps:
      - suspend: lane
      - let: {seen: passes}
      - sleep: 2ms
      - assert: passes == seen
      - resume: lane(1)
      - wait: passes > seen
      - resume: lane(0)
      - resume: lane(2)
  - raise: stop
  - join: lane
  - increment: {counter: passes, by: -passes}
