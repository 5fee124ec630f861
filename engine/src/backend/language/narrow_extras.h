// What a vendor's compiler lacks for 16-bit floats. As templates, these give way to any that it
// has.
#if !defined(SCENARIO_RUNNER_NARROW_EXTRAS) && (defined(__HIPCC_RTC__) || defined(__CUDACC_RTC__))
#define SCENARIO_RUNNER_NARROW_EXTRAS

namespace scenario_runner {

template <class Narrow, bool = __is_class(Narrow) && sizeof(Narrow) <= 4>
struct OnlySmall {};
template <class Narrow>
struct OnlySmall<Narrow, true> {
  using type = Narrow;
};

}  // namespace scenario_runner

// It swaps the whole word that holds the value or the pair.
template <class Narrow>
__device__ Narrow atomicAdd(Narrow* address,
                            typename scenario_runner::OnlySmall<Narrow>::type added) {
  const unsigned offset = reinterpret_cast<unsigned long long>(address) % 4;
  unsigned* const word = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(address) - offset);
  for (unsigned seen = *word;;) {
    unsigned changed = seen;
    Narrow old;
    memcpy(&old, reinterpret_cast<char*>(&changed) + offset, sizeof old);
    const Narrow sum = old + added;
    memcpy(reinterpret_cast<char*>(&changed) + offset, &sum, sizeof sum);
    const unsigned found = atomicCAS(word, seen, changed);
    if (found == seen) return old;
    seen = found;
  }
}

#ifdef __HIPCC_RTC__
// clang-format off
template <class = void> __device__ __half __double2half(double a) { return a; }
template <class = void> __device__ __half2 __hmin2(__half2 a, __half2 b) { return {__hmin(__low2half(a), __low2half(b)), __hmin(__high2half(a), __high2half(b))}; }
template <class = void> __device__ __half2 __hmax2(__half2 a, __half2 b) { return {__hmax(__low2half(a), __low2half(b)), __hmax(__high2half(a), __high2half(b))}; }
// clang-format on
#endif

#endif
