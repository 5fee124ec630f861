description: A fault that no thread reached gets a note. One that fired, or that this case leaves out, gets none.
latches: [never]
routines:
  finish:
    steps: [{kill: sleeper}]
threads:
  sleeper: {detach: true, steps: [{sleep: forever}]}
steps:
  - {kill: sleeper, when: backend == "hip"}
  - {suspend: sleeper, when: never}
  - {use: finish, when: never}
  - use: finish
