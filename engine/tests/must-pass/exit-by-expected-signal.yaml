description: An expected signal may come before the last step.
expect_exit: {signal: SIGABRT}
kernels:
  give_up:
    code: |
      #include <cstdlib>
      __global__ void give_up() { std::abort(); }
steps:
  - launch: {kernel: give_up}
  - sync_device
