description: A value that is only known during the run fails at the step that cannot use it.
matrix:
  problem: [times, sleep, until]
counters: [zero]
steps:
  - when: problem == "times"
    repeat: zero - 1
    steps:
      - print: never
  - {sleep: (zero - 1) * 1ms, when: problem == "sleep"}
  - repeat: {until: 1 / zero == 1}
    steps:
      - print: one pass
