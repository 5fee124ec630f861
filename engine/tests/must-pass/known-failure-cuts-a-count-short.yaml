known_failures: [{reason: There is no such device., verdict: fail, phase: steps}]
counters: [done, balance]
steps:
  - increment: balance
  - set_device: 99
  - increment: {counter: balance, by: -1}
  - increment: done
assert: [done == 1, balance == 0]
