matrix:
  watched: [another_op, short_calls, itself]
streams: [s]

threads:
  lane:
    count: 2
    steps:
      - when: watched == "another_op"
        steps: [{call: {function: usleep, library: c, args: [{u32: 100000}], returns: errno}}]
      - when: watched == "short_calls"
        repeat: {for: 100ms}
        steps: [{sync: s}]

steps:
  - {wait_inside: {threads: lane(1), op: sync, for: 1ms}, when: watched == "another_op"}
  - {wait_inside: {threads: lane(0), for: 10s}, when: watched == "short_calls"}
  - {wait_inside: main, when: watched == "itself"}

# Not on Windows: it calls glibc.
