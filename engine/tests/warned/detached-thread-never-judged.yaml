latches: [judged]
threads:
  late:
    detach: true
    steps: [sleep: forever, assert: 1 == 2]
  one_late:
    count: 2
    detach: true
    steps: [{sleep: forever, when: thread == 1}, assert: thread == 0, raise: judged]
steps: [sync_device, wait: judged]
