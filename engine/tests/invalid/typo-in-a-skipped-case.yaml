requires: backend == "hip"
steps:
  - {sync: default, expect: {hip: not_redy}}
