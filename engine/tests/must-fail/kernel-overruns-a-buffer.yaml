description: A kernel that writes past its buffer is a crash at its launch.
buffers:
  data: {size: 1000}
kernels:
  clear:
    code: |
      #include <unistd.h>
      __global__ void clear(int* data, int count) {
        usleep(200000);
        for (int index = 0; index <= count; ++index) data[index] = 0;
      }
steps:
  - launch: {kernel: clear, args: [data, 250]}
  - sync_device
