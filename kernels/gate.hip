#include "device_clock.h"

// Occupies its stream until the host has counted `ticket` releases. The cap
// frees a shared GPU even if the host never does.
extern "C" __global__ void gate(const volatile unsigned* releases, unsigned ticket,
                                long long cap_nanoseconds) {
  const long long start = device_nanoseconds();
  while (*releases < ticket && device_nanoseconds() - start < cap_nanoseconds) device_pause();
}
