description: A crash on a thread that is not the scenario's says so, and keeps what was printed and counted.
counters: [launches]
kernels:
  give_up:
    code: |
      #include <cstdlib>
      #include <unistd.h>
      __global__ void give_up() { usleep(200000); std::abort(); }
steps:
  - print: about to launch
  - increment: launches
  - launch: {kernel: give_up}
  - sync_device
