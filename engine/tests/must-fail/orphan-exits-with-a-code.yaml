steps:
  - fork: child
  - when: process == "child"
    steps: [{sleep: 100ms}, {exit: 5}]

# Not on Windows: it forks.
