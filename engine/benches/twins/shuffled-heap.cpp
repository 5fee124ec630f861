// Preloaded, it pads each size of allocation by an amount that differs from process to process.
// Which of a runtime's locks and counters share a cache line then changes with each run, and
// favours neither a twin nor its scenario.
#include <sys/auxv.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

extern "C" void* __libc_malloc(size_t size);
extern "C" void* __libc_calloc(size_t count, size_t size);

namespace {

size_t padded(size_t size) {
  static uint64_t seed;
  if (seed == 0) std::memcpy(&seed, reinterpret_cast<void*>(getauxval(AT_RANDOM)), sizeof seed);
  const uint64_t steps = ((size + seed) * 0x9e3779b97f4a7c15U * (seed | 1)) >> 62;
  return size > SIZE_MAX / 2 ? size : size + 16 * steps;
}

}  // namespace

extern "C" void* malloc(size_t size) { return __libc_malloc(padded(size)); }

extern "C" void* calloc(size_t count, size_t size) {
  size_t total = 0;
  return __builtin_mul_overflow(count, size, &total) ? nullptr : __libc_calloc(1, padded(total));
}
