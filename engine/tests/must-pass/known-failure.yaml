description: A failure with the listed verdict and phase is known, and a skip stays a skip.
matrix:
  supported: [true, false]
known_failures:
  - {when: backend == "cpu", verdict: fail, phase: steps, reason: there is no device 99}
steps:
  - {skip: not supported, when: not supported}
  - set_device: 99
