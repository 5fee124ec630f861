# The differences between two vendors that `fuzz` does not report. docs/fuzzing.md explains the keys.
version: 1
harmless:
  - function: "*"
    expected: error
    got: error
    backend: hip
    reason: Both refuse the call. HIP does not promise CUDA's status for the same mistake.
