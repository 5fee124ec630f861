routines:
  idle: []
steps:
  - spawn: {name: child, routine: idle}
  - {fail: never, when: process == "chlid"}
