// Spells a kernel's parameter types as a list of numbers, which signature.rs reads
// back from a mangled name. Run-time compilers have no <type_traits>.

template <unsigned... Codes>
struct scenario_runner_parameters {};

namespace scenario_runner {

// A parameter's code is its size in bytes, times eight, plus one of these.
enum Kind : unsigned {
  other,
  signed_integer,
  unsigned_integer,
  floating,
  boolean,
  pointer,
  const_pointer,
  brain_floating
};

template <Kind Value>
struct is {
  static constexpr Kind kind = Value;
};

// A derived class has its base's name as a member. So the vendors' 16-bit floats are known without
// a declaration here, which could clash with theirs or with the kernel's own.
template <class T>
struct derived : T {};
template <class T, class Itself = T>
struct named : is<other> {};
template <class T>
struct named<T, typename derived<T>::__half> : is<floating> {};
template <class T>
struct named<T, typename derived<T>::__nv_bfloat16> : is<brain_floating> {};
template <class T>
struct named<T, typename derived<T>::__hip_bfloat16> : is<brain_floating> {};
template <class T>
struct named<T, typename derived<T>::hip_bfloat16> : is<brain_floating> {};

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

template <class Function>
struct signature;
template <class... Parameters>
struct signature<void (*)(Parameters...)> {
  using type =
      scenario_runner_parameters<unsigned(sizeof(Parameters) * 8 + classify<Parameters>::kind)...>;
};
template <class... Parameters>
struct signature<void (*)(Parameters...) noexcept> : signature<void (*)(Parameters...)> {};

#if defined(__HIPCC_RTC__) || defined(__CUDACC_RTC__)
// hipRTC and NVRTC give mangled names for kernels, but not for types.
template <class List>
__global__ void carrier() {}
#endif

}  // namespace scenario_runner
