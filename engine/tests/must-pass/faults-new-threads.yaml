description: A set has the runtime's new threads in order, and none of the scenario's, which start all the while.
latches: [stop]
threads:
  churn: {start: manual, count: 4, steps: []}
  starter:
    steps:
      - repeat: {until: stop}
        steps: [{start: churn}, {join: churn}]
  idle: {start: manual, count: 3, steps: [{wait: stop}]}
setup:
  - init
routines:
  pause:
    params: [whom]
    steps: [{suspend: whom}]
steps:
  - {start: idle, new_threads: none}
  - assert: len(none) == 0 and len(idle) == 3
  - repeat: 30
    steps:
      - {create_stream: s, new_threads: one}
      - assert: len(one) == 1
      - destroy: s
  - new_threads: two
    steps: [{create_stream: first}, {create_stream: second}]
  - assert: len(two) == 2
  - {use: pause, with: {whom: two(1)}}
  - {callback: {stream: first}, steps: []}
  - {callback: {stream: second}, steps: []}
  - sync: first
  - sleep: 20ms
  - {query: second, expect: not_ready}
  - resume: two(1)
  - sync: second
  - raise: stop
