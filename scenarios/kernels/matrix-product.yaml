description: Square matrices are multiplied tile by tile in shared memory. Their size is no multiple of the tile's.
tags: [kernels]

matrix: {tile: [8, 16]}
params: {n: 50, blocks: (n + tile - 1) / tile}
buffers:
  host: {size: 4 * n * n, memory: pinned}
  a: {size: 4 * n * n}
  b: {size: 4 * n * n}
  c: {size: 4 * n * n}
kernels:
  multiply:
    defines: {TILE: tile}
    code: |
      __global__ void multiply(const float* a, const float* b, float* c, int n) {
        __shared__ float of_a[TILE][TILE], of_b[TILE][TILE];
        const int x = threadIdx.x, y = threadIdx.y;
        const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
          of_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
          of_b[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
          __syncthreads();
          for (int k = 0; k < TILE; ++k) sum += of_a[y][k] * of_b[k][x];
          __syncthreads();
        }
        if (row < n && column < n) c[row * n + column] = sum;
      }

steps:
  # With a(i, k) = i + k and b(k, j) = k - j, every sum is a whole number that a float holds exactly.
  - fill: {buffer: host, type: f32, value: element / n + element % n}
  - memcpy: {to: a, from: host}
  - fill: {buffer: host, type: f32, value: element / n - element % n}
  - memcpy: {to: b, from: host}
  - launch: {kernel: multiply, grid: [blocks, blocks], block: [tile, tile], args: [a, b, c, n]}
  - memcpy: {to: host, from: c}
  - check:
      buffer: host
      type: f32
      equals: (n - 1) * n * (2 * n - 1) / 6 + (element / n - element % n) * (n - 1) * n / 2 - n * (element / n) * (element % n)
