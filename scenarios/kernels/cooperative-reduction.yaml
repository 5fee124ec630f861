description: One cooperative launch finds the sum of an array, waits for its whole grid, and takes the sum from each element.
tags: [kernels]

params: {n: 5_000, blocks: 4}
buffers:
  host: {size: 4 * n, memory: pinned}
  values: {size: 4 * n}
  of_block: {size: 4 * blocks}
kernels:
  subtract_sum:
    code: |
      #include <cooperative_groups.h>
      namespace cg = cooperative_groups;

      __global__ void subtract_sum(int* values, int n, int* of_block) {
        __shared__ int of_tile[32];
        const cg::grid_group grid = cg::this_grid();
        const cg::thread_block block = cg::this_thread_block();
        const cg::thread_block_tile<32> tile = cg::tiled_partition<32>(block);
        int sum = 0;
        for (int i = grid.thread_rank(); i < n; i += grid.size()) sum += values[i];
        for (int offset = 16; offset > 0; offset /= 2) sum += tile.shfl_down(sum, offset);
        if (tile.thread_rank() == 0) of_tile[block.thread_rank() / 32] = sum;
        // Each block's shared memory must outlast this.
        grid.sync();
        if (block.thread_rank() == 0) {
          for (int other = 1; other < block.size() / 32; ++other) sum += of_tile[other];
          of_block[blockIdx.x] = sum;
        }
        grid.sync();
        sum = 0;
        for (int other = 0; other < gridDim.x; ++other) sum += of_block[other];
        for (int i = grid.thread_rank(); i < n; i += grid.size()) values[i] -= sum;
      }

steps:
  - fill: {buffer: host, type: i32, value: element}
  - memcpy: {to: values, from: host}
  - memset: {buffer: of_block, value: 0}
  - hipModuleLaunchCooperativeKernel: [subtract_sum, blocks, 1, 1, 128, 1, 1, 0, null, [values, n, of_block]]
  - memcpy: {to: host, from: values}
  - check: {buffer: host, type: i32, equals: element - (n - 1) * n / 2}
