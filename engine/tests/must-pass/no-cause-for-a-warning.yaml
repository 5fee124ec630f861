# flags: --strict
matrix: {mode: [plain, other]}
stall: 60s
latches: [judged]
counters: [errors]
routines:
  steps: [sync_device]
threads:
  quiet: {steps: [sleep: 1ms]}
  free: {stall: forever, steps: [use: steps]}
  never: {start: manual, stall: 60s, steps: [assert: false]}
  looping:
    detach: true
    steps: [{repeat: {for: forever}, steps: [assert: errors == 0, raise: judged, sleep: 1ms]}]
steps:
  - {assert: false, when: false}
  - {assert: false, when: errors > 0}
  - {increment: errors, when: mode == "verbose"}
  - {start: never, when: errors > 0}
  - {when: false, steps: [{fail: unreached, when: process == "nobody"}]}
  - {repeat: 0, steps: [sync_device]}
  - {callback: , steps: [assert: true]}
  - {callback: {stream: null}, steps: [assert: false], when: errors > 0}
  - sync_device
  - wait: judged
teardown:
  - exit: 0
  - fail: the exit did not end it
