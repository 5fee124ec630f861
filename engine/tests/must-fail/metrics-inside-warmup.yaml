description: A case that ends inside its warm-up has measured nothing, not even a count of zero.
warmup: 30s
counters: [faults]
steps:
  - increment: faults
assert:
  - faults == 0
