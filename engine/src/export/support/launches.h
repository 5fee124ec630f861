#include <cstddef>
#include <initializer_list>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

// Some bytes of a struct, and where they start.
struct StructPart {
  size_t offset;
  std::string bytes;
  StructPart(size_t start, std::string given) : offset(start), bytes(given) {}
  StructPart(size_t start, std::nullptr_t) : offset(start) {}
  template <class Value>
  StructPart(size_t start, Value value)
      : offset(start), bytes(reinterpret_cast<const char*>(&value), sizeof value) {}
};

inline std::string from_hex(const std::string& digits) {
  std::string bytes;
  for (size_t pair = 0; pair < digits.size(); pair += 2) {
    bytes += char(std::stoi(digits.substr(pair, 2), nullptr, 16));
  }
  return bytes;
}

// A struct that only the kernel's code declares. What no part covers is zero.
template <size_t Size, size_t Alignment>
struct StructArgument {
  alignas(Alignment) char bytes[Size] = {};
  explicit StructArgument(std::initializer_list<StructPart> parts) {
    for (const StructPart& part : parts) part.bytes.copy(bytes + part.offset, part.bytes.size());
  }
};

// The address of each of a kernel's arguments.
template <class... Types>
struct KernelArguments {
  std::tuple<Types...> values;
  void* pointers[sizeof...(Types) + 1] = {};
  explicit KernelArguments(const Types&... given) : values(given...) {}
  operator void**() {
    void** next = pointers;
    std::apply([&](auto&... value) { ((*next++ = &value), ...); }, values);
    return pointers;
  }
};

// The name of a `__device__` variable in some code. Its address is the same each time, so it also
// stands in for the variable on the host.
inline const char* host_variable(int code, const char* name) {
  static std::mutex mutex;
  static auto& names = *new std::map<std::pair<int, std::string>, std::string>;
  const std::lock_guard lock(mutex);
  return names.try_emplace({code, name}, name).first->second.c_str();
}
