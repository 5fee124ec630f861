description: A failure opens the gate that the main thread is stuck behind, so the queued work drains.
gates: [door]
streams: [s]
latches: [held]
kernels:
  witness:
    code: |
      __global__ void witness() { printf("the stream drained\n"); }
threads:
  failer:
    steps:
      - wait: held
      - sleep: 10ms
      - assert: not held
steps:
  - hold: {gate: door, stream: s}
  - launch: {kernel: witness, stream: s}
  - raise: held
  - sync: s
  - print: never
