description: A kernel rounds to the nearest even, on each side of every tie between two 16-bit floats, and at the tie.
matrix:
  float:
    - {name: f16, macros: {NARROW: __half, FROM_BITS: __ushort_as_half}, largest: 0x7bff}
    - {name: bf16, macros: {NARROW: __nv_bfloat16, FROM_BITS: __ushort_as_bfloat16}, largest: 0x7f7f}
params: {n: 3 * float.largest}
buffers:
  wide: {size: 8 * n, memory: pinned}
  narrow: {size: 2 * n, memory: pinned}
kernels:
  round_ties:
    defines: "${float.macros}"
    code: |
      #include <cuda_bf16.h>
      #include <cuda_fp16.h>
      __global__ void round_ties(double* wide, NARROW* narrow) {
        const int i = 3 * blockIdx.x + threadIdx.x;
        const double tie = (double(FROM_BITS(blockIdx.x)) + double(FROM_BITS(blockIdx.x + 1))) / 2;
        narrow[i] = wide[i] = tie * (1 + (int(threadIdx.x) - 1) * 1e-15);
        if (i > 0) return;
        const NARROW infinity = 1e300, not_a_number = infinity - infinity;
        assert(__hisinf(infinity) == 1 && __hisinf(-infinity) == -1 && isinf(float(infinity)));
        assert(__hisnan(not_a_number) && isnan(float(not_a_number)) && signbit(float(NARROW(-1e-300))));
        assert(atomicAdd(narrow, 0) == 0);
      }
steps:
  - launch: {kernel: round_ties, grid: float.largest, block: 3, args: [wide, narrow]}
  - sync_device
  - check: {buffer: narrow, type: u16, equals: element / 3 + (element % 3 + element / 3 % 2) / 2}
