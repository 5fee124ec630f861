// Fixed-width integers, which a run-time compiler has only in part.
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
#if defined(__CUDACC_RTC__)
// As CUDA's own library declares them.
using int64_t = long long;
using uint64_t = unsigned long long;
using intptr_t = long long;
using uintptr_t = unsigned long long;
#else
// As the system's headers do, apart from those that HIP 6 has declared otherwise.
using intptr_t = __INTPTR_TYPE__;
using uintptr_t = __UINTPTR_TYPE__;
#if HIP_VERSION_MAJOR >= 7
using int64_t = __INT64_TYPE__;
using uint64_t = __UINT64_TYPE__;
#endif
#endif

namespace std {
using ::int16_t;
using ::int32_t;
using ::int64_t;
using ::int8_t;
using ::intptr_t;
using ::ptrdiff_t;
using ::size_t;
using ::uint16_t;
using ::uint32_t;
using ::uint64_t;
using ::uint8_t;
using ::uintptr_t;
}  // namespace std
