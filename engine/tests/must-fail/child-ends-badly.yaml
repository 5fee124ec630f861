matrix:
  how: [fails, wrong_code, survives, killed, stalls, hangs, hangs_at_exit, fails_at_exit]
timeout: if(how == "hangs" or how == "hangs_at_exit", 1500ms, 60s)
stall: 300ms
gates: [shut]
routines:
  misbehave:
    steps:
      - sleep: 250ms  # until the parent is at its join
      - {fail: on purpose, when: how == "fails"}
      - {exit: 3, when: how == "wrong_code"}
      - {signal: SIGKILL, when: how == "killed"}
      - {sleep: forever, when: how == "hangs"}
      - when: how == "stalls"
        steps: [{hold: {gate: shut, stream: default, via: callback}}, sync_device]
      - {at_exit: , steps: [{sleep: forever}], when: how == "hangs_at_exit"}
      - {at_exit: , steps: [{fail: too late}], when: how == "fails_at_exit"}
steps:
  - spawn: {name: child, routine: misbehave}
  - {join: {process: child, exit: {signal: SIGTERM}}, when: how == "survives"}
  - {join: child, when: how != "survives"}
  - print: this is never reached
