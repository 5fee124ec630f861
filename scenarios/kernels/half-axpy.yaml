description: y becomes a * x + y in half precision, two elements at a time, and each result is rounded once.
tags: [kernels]

params: {n: 2_001}
buffers:
  host: {size: 2 * n, memory: pinned}
  x: {size: 2 * n}
  y: {size: 2 * n}
kernels:
  axpy:
    code: |
      #include <cuda_fp16.h>

      __global__ void axpy(half a, const half* x, half* y, int n) {
        const int pair = blockIdx.x * blockDim.x + threadIdx.x;
        if (pair < n / 2) {
          half2* const of_y = reinterpret_cast<half2*>(y) + pair;
          *of_y = __hfma2(__half2half2(a), reinterpret_cast<const half2*>(x)[pair], *of_y);
        }
        if (pair == 0 && n % 2 == 1) y[n - 1] = __hfma(a, x[n - 1], y[n - 1]);
      }

steps:
  - fill: {buffer: host, type: f16, value: element}
  - memcpy: {to: x, from: host}
  - fill: {buffer: host, type: f16, value: element % 8 / 4.0}
  - memcpy: {to: y, from: host}
  - launch: {kernel: axpy, grid: n / 256 + 1, block: 128, args: [1.375, x, y, n]}
  - memcpy: {to: host, from: y}
  - check: {buffer: host, type: f16, equals: 1.375 * element + element % 8 / 4.0}
