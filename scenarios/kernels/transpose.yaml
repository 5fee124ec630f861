description: A matrix is transposed through a padded tile in shared memory.
tags: [kernels]

params: {rows: 70, columns: 45}
buffers:
  host: {size: 2 * rows * columns, memory: pinned}
  from: {size: 2 * rows * columns}
  to: {size: 2 * rows * columns}
kernels:
  transpose:
    entry: transpose<uint16_t, 32>
    code: |
      template <class T, int Tile>
      __global__ void transpose(const T* __restrict__ from, T* __restrict__ to, int rows, int columns) {
        __shared__ T tile[Tile][Tile + 1];
        const int top = blockIdx.y * Tile, left = blockIdx.x * Tile, x = threadIdx.x;
        for (int y = threadIdx.y; y < Tile; y += blockDim.y) {
          if (top + y < rows && left + x < columns) tile[y][x] = from[(top + y) * columns + left + x];
        }
        __syncthreads();
        for (int y = threadIdx.y; y < Tile; y += blockDim.y) {
          if (left + y < columns && top + x < rows) to[(left + y) * rows + top + x] = tile[x][y];
        }
      }

steps:
  - fill: {buffer: host, type: u16, value: element}
  - memcpy: {to: from, from: host}
  - launch: {kernel: transpose, grid: [(columns + 31) / 32, (rows + 31) / 32], block: [32, 8], args: [from, to, rows, columns]}
  - memcpy: {to: host, from: to}
  - check: {buffer: host, type: u16, equals: element % rows * columns + element / rows}
