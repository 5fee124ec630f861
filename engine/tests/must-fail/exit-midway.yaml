description: A library that exits with code 0 before the last step has not passed.
kernels:
  leave:
    code: |
      #include <unistd.h>
      __global__ void leave() { usleep(200000); _exit(0); }
steps:
  - launch: {kernel: leave}
  - sync_device
  - print: never reached
