latches: [begun]
steps:
  - repeat: {times: 2, index: pass}
    steps:
      - callback:
        steps: [{when: pass == 1, steps: [raise: begun, sleep: forever]}, assert: pass == 0]
  - wait: begun
  - exit: {via: immediate}
