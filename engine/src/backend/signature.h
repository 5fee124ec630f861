// Spells a kernel's parameter types as a list of numbers, which signature.rs reads
// back from a mangled name. Run-time compilers have no <type_traits>.

template <unsigned... Codes>
struct scenario_runner_parameters {};

namespace scenario_runner {

// Only members.h gives the last two.
enum Kind : unsigned {
  other,
  signed_integer,
  unsigned_integer,
  floating,
  boolean,
  pointer,
  const_pointer,
  brain_floating,
  array,
  structure
};

template <unsigned Power>
constexpr unsigned exponent = 1 + exponent<Power / 2>;
template <>
constexpr unsigned exponent<1> = 0;

template <class T, Kind Value>
constexpr unsigned code = unsigned(sizeof(T) << 9 | exponent<alignof(T)> << 4 | Value);

template <Kind Value>
struct is {
  static constexpr Kind kind = Value;
};

// A class has its own name as a member. So the vendors' 16-bit floats are known without a
// declaration here, which could clash with theirs or with the kernel's own. NVRTC finds that name
// only through a derived class, and HIP 7.2 cannot derive from its vector types here.
#ifdef __CUDACC_RTC__
template <class T>
struct derived : T {};
#define SCENARIO_RUNNER_MEMBER_OF(name) int derived<T>::name::*
#else
#define SCENARIO_RUNNER_MEMBER_OF(name) int T::name::*
#endif

template <class T, class Member = int T::*>
struct named : is<other> {};
template <class T>
struct named<T, SCENARIO_RUNNER_MEMBER_OF(__half)> : is<floating> {};
template <class T>
struct named<T, SCENARIO_RUNNER_MEMBER_OF(__nv_bfloat16)> : is<brain_floating> {};
template <class T>
struct named<T, SCENARIO_RUNNER_MEMBER_OF(__hip_bfloat16)> : is<brain_floating> {};
template <class T>
struct named<T, SCENARIO_RUNNER_MEMBER_OF(hip_bfloat16)> : is<brain_floating> {};

template <class T, bool = __is_class(T) && !__is_final(T) && sizeof(T) == 2>
struct classify_named : is<other> {};
template <class T>
struct classify_named<T, true> : named<T> {};

template <class T, bool = __is_enum(T)>
struct classify : classify_named<T> {};
template <class T>
struct classify<T, true> : classify<__underlying_type(T)> {};
template <class T>
struct classify<T*, false> : is<pointer> {};
template <class T>
struct classify<const T*, false> : is<const_pointer> {};

// clang-format off
template <> struct classify<bool> : is<boolean> {};
#if defined(__FLT16_MAX__) && (defined(__clang__) || defined(__x86_64__))
template <> struct classify<_Float16> : is<floating> {};
#endif
template <> struct classify<float> : is<floating> {};
template <> struct classify<double> : is<floating> {};
template <> struct classify<char> : is<(char(-1) < 0 ? signed_integer : unsigned_integer)> {};
template <> struct classify<signed char> : is<signed_integer> {};
template <> struct classify<short> : is<signed_integer> {};
template <> struct classify<int> : is<signed_integer> {};
template <> struct classify<long> : is<signed_integer> {};
template <> struct classify<long long> : is<signed_integer> {};
template <> struct classify<unsigned char> : is<unsigned_integer> {};
template <> struct classify<unsigned short> : is<unsigned_integer> {};
template <> struct classify<unsigned> : is<unsigned_integer> {};
template <> struct classify<unsigned long> : is<unsigned_integer> {};
template <> struct classify<unsigned long long> : is<unsigned_integer> {};
// clang-format on

// members.h specializes it, to say more.
template <class Void, class... Parameters>
struct parameter_list {
  using type = scenario_runner_parameters<code<Parameters, classify<Parameters>::kind>...>;
};

template <class Function>
struct signature;
template <class... Parameters>
struct signature<void (*)(Parameters...)> : parameter_list<void, Parameters...> {};
template <class... Parameters>
struct signature<void (*)(Parameters...) noexcept> : signature<void (*)(Parameters...)> {};

#if defined(__HIPCC_RTC__) || defined(__CUDACC_RTC__)
// hipRTC and NVRTC give mangled names for kernels, but not for types.
template <class List>
__global__ void carrier() {}
#endif

}  // namespace scenario_runner
