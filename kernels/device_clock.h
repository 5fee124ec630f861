// A steady clock and a polite pause, for kernels that wait.
#pragma once

#if defined(__HIPCC__) || defined(__HIPCC_RTC__)

// The runner defines this from hipDeviceAttributeWallClockRate.
#ifndef WALL_CLOCK_KHZ
#define WALL_CLOCK_KHZ 100000
#endif

__device__ inline long long device_nanoseconds() {
  const long long ticks = wall_clock64();
  return ticks / WALL_CLOCK_KHZ * 1000000 + ticks % WALL_CLOCK_KHZ * 1000000 / WALL_CLOCK_KHZ;
}

__device__ inline void device_pause() { __builtin_amdgcn_s_sleep(16); }

#elif defined(__CUDACC__) || defined(__CUDACC_RTC__)

__device__ inline long long device_nanoseconds() {
  long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__device__ inline void device_pause() {
#if __CUDA_ARCH__ >= 700
  __nanosleep(500);
#endif
}

#else

// Whatever runs kernels on the host defines these.
long long device_nanoseconds();
void device_pause();

#endif
