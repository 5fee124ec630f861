description: An entry covers only its own verdict and phase, and a pass where one applies is unexpected.
matrix:
  ordinal: [0, 99]
known_failures:
  - {when: backend == "cpu", verdict: hang, reason: it hangs}
  - {when: backend == "cpu", verdict: fail, phase: exit, reason: it fails at exit}
steps:
  - set_device: ordinal
