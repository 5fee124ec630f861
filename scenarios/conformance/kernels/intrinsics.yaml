description: Conversions, wide multiplies, C's constants and the functions of 16-bit pairs give the same on every back end.
tags: [conformance, kernels]

buffers:
  wrong: {size: 4, memory: pinned}
  sums: {size: 8}
  host: {size: 8, memory: pinned}
kernels:
  numbers:
    code: |
      #include <cmath>
      #include <cstdio>
      #include <float.h>
      #include <limits.h>
      #include <math.h>
      #define EXPECT(condition) if (!(condition) && *wrong == 0) *wrong = __LINE__

      // `one` is 1, which the compiler cannot know.
      __global__ void numbers(int* wrong, int one) {
        EXPECT(__float2int_rn(2.5f * one) == 2 && __float2int_rz(-2.7f * one) == -2 && __float2uint_ru(2.1f * one) == 3);
        EXPECT(__double2ll_rd(-0.5 * one) == -1 && __int2float_rn(16777217 * one) == 16777216);
        EXPECT(__hiloint2double(__double2hiint(M_PI * one), __double2loint(M_PI)) == M_PI);
        EXPECT(__mul24(0x1fffffe * one, 3) == -6 && __umul24(0x1000002 * one, 3) == 6);
        EXPECT(__mulhi(INT_MIN * one, 6) == -3 && __umulhi(UINT_MAX * one, 6) == 5 && __umul64hi(1ull << 63, 6 * one) == 3);
        EXPECT(__sad(-2 * one, 5, 1) == 8 && __usad(2 * one, 5, 1) == 4 && __brev(one) == 1u << 31);
        EXPECT(__funnelshift_l(0xa0000000, one, 4) == 0x1a && __funnelshift_r(0x10, 3 * one, 4) == 0x30000001);
        EXPECT(__byte_perm(0x33221100, 0x77665544 * one, 0x7150) == 0x77115500);
        EXPECT(__fmaf_rn(2, 3, one) == 7 && __fadd_rn(one, FLT_EPSILON / 2) == 1 && __frcp_rn(4 * one) == 0.25f);
        EXPECT(fmaxf(-INFINITY, -FLT_MAX * one) == -FLT_MAX && std::isnan(NAN * one) && std::sqrt(9.0f * one) == 3);
        EXPECT(fabsf(sinpif(0.5f * one) + normcdff(one - 1) + __log2f(8 * one) - 4.5f) < 1e-5f);
      }
  pairs:
    code: |
      #include <cuda_bf16.h>
      #include <cuda_fp16.h>
      #define EXPECT(condition) if (!(condition) && *wrong == 0) *wrong = __LINE__

      __global__ void pairs(int* wrong, half* sums) {
        const int lane = threadIdx.x;
        const half2 halves = __floats2half2_rn(lane * lane, -4);
        EXPECT(__hbeq2(h2sqrt(__habs2(halves)), __floats2half2_rn(lane, 2)));
        EXPECT(__high2float(__hmax2(halves, __lowhigh2highlow(halves))) == lane * lane);
        const __nv_bfloat162 next = __shfl_xor_sync(0xffffffff, __floats2bfloat162_rn(lane, -lane), 1);
        EXPECT(__low2float(next) == (lane ^ 1) && __high2float(next) == -(lane ^ 1));
        atomicAdd(sums + 1, __float2half(1));
        atomicAdd(reinterpret_cast<half2*>(sums + 2), __floats2half2_rn(2, 3));
      }

steps:
  - fill: {buffer: wrong, value: 0}
  - launch: {kernel: numbers, args: [wrong, 1]}
  - sync_device
  - check: {buffer: wrong, type: i32, equals: 0}
  - memset: {buffer: sums, value: 0}
  - launch: {kernel: pairs, block: 32, args: [wrong, sums]}
  - memcpy: {to: host, from: sums}
  - check: {buffer: wrong, type: i32, equals: 0}
  - check: {buffer: host, type: f16, equals: 32 * element}
