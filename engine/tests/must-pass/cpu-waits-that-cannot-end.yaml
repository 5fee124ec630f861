description: A kernel that waits for threads which cannot come ends with a status, and says why.
matrix: {waits_for: [lanes, plain_grid, faulted_block]}
steps:
  - load_module:
      name: module
      code: |
        #include <cooperative_groups.h>
        __global__ void mask() {
          if (threadIdx.x % 32 < 5 && threadIdx.x > 31) __ballot_sync(0xff, 1);
          __syncthreads();
        }
        __global__ void grid(int faulting_block) {
          if (blockIdx.x == faulting_block) __trap();
          cooperative_groups::this_grid().sync();
          printf("never\n");
        }
  - get_function: {name: mask, module: module}
  - get_function: {name: grid, module: module}
  - {launch: {kernel: mask, block: 64}, when: waits_for == "lanes"}
  - {launch: {kernel: grid, grid: 3, block: 8, args: [-1]}, when: waits_for == "plain_grid"}
  - {hipModuleLaunchCooperativeKernel: [grid, 3, 1, 1, 8, 1, 1, 0, null, [2]], when: waits_for == "faulted_block"}
  - {sync_device, expect: launch_failure}
