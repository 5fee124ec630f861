timeout: forever
steps:
  - fork: child
  - when: process == "child"
    steps:
      - sleep: 250ms
      - signal: SIGSEGV
  - sleep: forever

# Not on Windows: it forks.
