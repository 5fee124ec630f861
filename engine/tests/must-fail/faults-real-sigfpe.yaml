description: A SIGFPE that no step asked for is a crash, even on a thread that was suspended before.
kernels:
  trap:
    code: |
      #include <csignal>
      __global__ void trap() { std::raise(SIGFPE); }
steps:
  - {create_stream: s, new_threads: worker}
  - suspend: worker
  - resume: worker
  - {callback: {stream: s}, steps: [{sleep: 200ms}]}
  - launch: {kernel: trap, stream: s}
  - sync: s

# Not on Windows: `raise` only exits there.
