matrix: {phase: [exit, steps]}
known_failures: [{reason: It never ends., verdict: hang}]
timeout: 2s
counters: [corrupt, done]
steps:
  - increment: corrupt
  - {at_exit: , steps: [sleep: forever]}
  - {sleep: forever, when: phase == "steps"}
  - increment: done
assert: [done == 1, corrupt == 0]
