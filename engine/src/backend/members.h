// Makes signature.h spell the members of each struct too. C++ cannot ask whether a structured
// binding will compile, so this goes into a compilation of its own, which may fail.
//
// After an array's code come its length and its element. After a structure's come the number of
// its members, and each one's offset and type.

// The kernel's options may make errors of the warnings about `overlay`.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Weverything"
#elif defined(__CUDACC_RTC__)
#pragma nv_diag_suppress 20044
#endif

namespace scenario_runner::members {

template <unsigned... Codes>
struct list {
  using type = scenario_runner_parameters<Codes...>;
};

template <class... Lists>
struct join : list<> {};
template <unsigned... Codes>
struct join<scenario_runner_parameters<Codes...>> : list<Codes...> {};
template <unsigned... First, unsigned... Second, class... Rest>
struct join<scenario_runner_parameters<First...>, scenario_runner_parameters<Second...>, Rest...>
    : join<scenario_runner_parameters<First..., Second...>, Rest...> {};

template <bool>
struct only_if {};
template <>
struct only_if<true> {
  using type = void;
};

template <class T>
struct spell;

// Where the members of a `T` are, and their types.
template <class... Members>
struct Layout {
  unsigned offsets[sizeof...(Members)];
  bool is_whole;
};

template <class T>
union Overlay {
  char bytes[sizeof(T)];
  T value;
};

// Only its address is used, so it needs no definition, and a `T` no constructor.
template <class T>
extern __device__ const Overlay<T> overlay;

// A constant expression cannot subtract two addresses, but it can compare them. The address of a
// bit-field is that of a copy, and is not found.
template <class T, class... Members>
__host__ __device__ constexpr Layout<Members...> locate(const Members&... members) {
  // Only this cast drops `__restrict__` and `volatile` alike.
  const void* const addresses[] = {(const void*)__builtin_addressof(members)...};
  Layout<Members...> layout{};
  unsigned offset = 0;
  for (unsigned index = 0; index < sizeof...(Members); ++index) {
    while (offset < sizeof(T) && addresses[index] != &overlay<T>.bytes[offset]) ++offset;
    layout.offsets[index] = offset;
  }
  layout.is_whole = offset < sizeof(T);
  return layout;
}

// An aggregate takes as many pairs of braces as it has members, or fewer.
template <class T, unsigned Count, class = void>
struct bound {
  static constexpr bool fits = false;
};

// members.rs uses it once for each count.
#define SCENARIO_RUNNER_BIND(count, braces, ...)                                          \
  template <class T>                                                                      \
  struct scenario_runner::members::bound<T, count,                                        \
                                         decltype(void(T{SCENARIO_RUNNER_ALL braces}))> { \
    static constexpr bool fits = true;                                                    \
    __host__ __device__ static constexpr auto layout() {                                  \
      const auto& [__VA_ARGS__] = overlay<T>.value;                                       \
      return locate<T>(__VA_ARGS__);                                                      \
    }                                                                                     \
  };
#define SCENARIO_RUNNER_ALL(...) __VA_ARGS__

template <class T, unsigned Count = 0, bool = bound<T, Count + 1>::fits>
struct bind_all : bound<T, Count> {};
template <class T, unsigned Count>
struct bind_all<T, Count, true> : bind_all<T, Count + 1> {};

// A vendor's vector type or dim3 has constructors, but its members' names are known.
template <class T, unsigned Count, class = void>
struct vector {
  static constexpr bool fits = false;
};

#define SCENARIO_RUNNER_VECTOR(count, last, ...)                         \
  template <class T>                                                     \
  struct vector<T, count, decltype(void(sizeof(T::last)))> {             \
    static constexpr bool fits = sizeof(T) == (count) * sizeof(T::last); \
    __host__ __device__ static constexpr auto layout() {                 \
      const T& value = overlay<T>.value;                                 \
      return locate<T>(__VA_ARGS__);                                     \
    }                                                                    \
  };
SCENARIO_RUNNER_VECTOR(1, x, value.x)
SCENARIO_RUNNER_VECTOR(2, y, value.x, value.y)
SCENARIO_RUNNER_VECTOR(3, z, value.x, value.y, value.z)
SCENARIO_RUNNER_VECTOR(4, w, value.x, value.y, value.z, value.w)

template <class T, class Finder, class Found, unsigned Next, class... Spelt>
struct spell_each;
template <class T, class Finder, unsigned Count, class... Spelt>
struct spell_each<T, Finder, Layout<>, Count, Spelt...>
    : join<scenario_runner_parameters<code<T, structure>, Count>, Spelt...> {};
template <class T, class Finder, class First, class... Rest, unsigned Next, class... Spelt>
struct spell_each<T, Finder, Layout<First, Rest...>, Next, Spelt...>
    : spell_each<T, Finder, Layout<Rest...>, Next + 1, Spelt...,
                 typename join<scenario_runner_parameters<Finder::layout().offsets[Next]>,
                               typename spell<First>::type>::type> {};

template <class T>
struct opaque : list<code<T, classify<T>::kind>> {};

template <class T, class Finder, class = void>
struct spell_found : opaque<T> {};
template <class T, class Finder>
struct spell_found<T, Finder, typename only_if<Finder::layout().is_whole>::type>
    : spell_each<T, Finder, decltype(Finder::layout()), 0> {};

// Takes the first that fits.
template <class T, class Void, class... Finders>
struct try_each : opaque<T> {};
template <class T, class First, class... Rest>
struct try_each<T, typename only_if<First::fits>::type, First, Rest...> : spell_found<T, First> {};
template <class T, class First, class... Rest>
struct try_each<T, typename only_if<!First::fits>::type, First, Rest...>
    : try_each<T, void, Rest...> {};

template <class T, bool = __is_aggregate(T)>
struct spell_class : try_each<T, void, vector<T, 4>, vector<T, 3>, vector<T, 2>, vector<T, 1>> {};
template <class T>
struct spell_class<T, true> : try_each<T, void, bind_all<T>> {};

template <class T, bool = __is_class(T) && classify<T>::kind == other>
struct spell_plain : opaque<T> {};
template <class T>
struct spell_plain<T, true> : spell_class<T> {};
template <class T>
struct spell_plain<volatile T, false> : spell<T> {};
template <class T>
struct spell_plain<T* __restrict__, false> : opaque<T*> {};

template <class T>
struct spell : spell_plain<T> {};
template <class T, decltype(sizeof 0) Length>
struct spell<T[Length]>
    : join<scenario_runner_parameters<code<T[Length], array>, Length>, typename spell<T>::type> {};

}  // namespace scenario_runner::members

template <class... Parameters>
struct scenario_runner::parameter_list<void, Parameters...>
    : members::join<typename members::spell<Parameters>::type...> {};
