description: Which steps run as often in every run.
latches: [stop]
streams: [s]
threads:
  poller:
    steps:
      - repeat: {until: stop}
        steps: [get_device]
  watcher:
    detach: true
    steps:
      - get_device
      - raise: stop
steps:
  - repeat: {times: 3}
    steps: [get_device]
  - repeat: {until: n == 4, index: n}
    steps: [get_device]
  - repeat: {for: 1ms}
    steps: [get_device]
  - wait: stop
  - {get_device: , when: stop}
  - {query: s, save: idle}
  - {get_device: , when: idle}
  - {get_device: , save: current}
  - {get_device: , when: current == 0}
  - {get_device: , racy: true}
  - {query: s, expect: any, save_status: polled}
  - {get_device: , when: polled == success}
