matrix:
  misuse: [no_parent, not_started, idle_thread, fork_in_loop, too_many, exit_code]
latches: [never, caught]
signals: {SIGUSR1: caught}
routines:
  idle: {steps: []}
threads:
  late: {start: manual, steps: []}
steps:
  - {signal: {process: parent, signal: SIGUSR1}, when: misuse == "no_parent"}
  - {spawn: {name: unborn, routine: idle}, when: never}
  - {join: unborn, when: misuse == "not_started"}
  - {signal: {signal: SIGUSR1, thread: late}, when: misuse == "idle_thread"}
  - {exit: 256 + thread, when: misuse == "exit_code"}
  - when: misuse == "too_many"
    repeat: 256
    steps: [{fork: child}, {exit: , when: process == "child"}, {join: child}]
  - repeat: {times: 2, index: round}
    steps: [{fork: twin, when: round == 1}, {start: late}, {join: late}]

# Not on Windows: it sends POSIX signals.
