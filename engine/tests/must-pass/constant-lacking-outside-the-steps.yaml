steps:
  - fail: it did not skip
assert: hipEventDisableSystemFence == 0
