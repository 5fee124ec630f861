description: Every thread of a grid runs once, when only some blocks have a barrier and only some of their threads reach it.
buffers: {runs: {size: 4 * 24 * 30, memory: pinned}}
kernels:
  count:
    code: |
      __global__ void count(int* runs) {
        const int block = (blockIdx.z * 3 + blockIdx.y) * 4 + blockIdx.x;
        const int thread = (threadIdx.z * 3 + threadIdx.y) * 5 + threadIdx.x;
        const bool meets = block == 3 || block == 4 || block == 11 || block == 23;
        const int met = meets && thread % 7 == 1 ? __syncthreads_count(1) : 5;
        runs[((blockIdx.z * 3 + blockIdx.y) * 4 + blockIdx.x) * 30 + thread] += met;
      }
steps:
  - fill: {buffer: runs, value: 0}
  - launch: {kernel: count, grid: [4, 3, 2], block: [5, 3, 2], args: [runs]}
  - sync_device
  - check: {buffer: runs, type: i32, equals: 5}
