description: Each scenario thread is one OS thread, the worker adds none, and a join ends them.
latches: [counted]
threads:
  lane:
    start: manual
    count: 100
    steps:
      - wait: counted
steps:
  - {process_info: threads, save: before}
  - start: lane
  - {process_info: threads, save: during}
  - raise: counted
  - join: lane
  - {process_info: threads, save: after}
  - print: "${before}, ${during}, ${after}"
  - assert: before == 1 and during == 101 and after == 1
