#include "device_clock.h"

// Occupies its stream for a time.
extern "C" __global__ void delay(long long nanoseconds) {
  const long long start = device_nanoseconds();
  while (device_nanoseconds() - start < nanoseconds) device_pause();
}
