description: A child may end by any code or signal that its join names, and one that outlives its parent is waited for.
counters: [late]
routines:
  leave:
    steps: [{exit: 3}, {fail: exit came back}]
  crash:
    steps: [{signal: SIGSEGV}, {sleep: forever}]
  linger:
    steps: [{sleep: forever}]
  outlive:
    steps: [{sleep: 200ms}, {increment: late}]
steps:
  - spawn: {name: leaver, routine: leave}
  - spawn: {name: crasher, routine: crash}
  - spawn: {name: victim, routine: linger}
  - signal: {process: victim, signal: SIGKILL}
  - sleep: 50ms  # the runner sees them end before the joins do
  - join: {process: leaver, exit: {code: 3}}
  - join: {process: crasher, exit: {signal: SIGSEGV}}
  - join: {process: victim, exit: {signal: SIGKILL}}
  - spawn: {name: orphan, routine: outlive}
assert: late == 1

# Not on Windows: it sends POSIX signals.
