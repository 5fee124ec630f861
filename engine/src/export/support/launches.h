#include <map>
#include <mutex>
#include <string>
#include <tuple>

// The address of each of a kernel's arguments.
template <class... Types>
struct KernelArguments {
  std::tuple<Types...> values;
  void* pointers[sizeof...(Types) + 1] = {};
  explicit KernelArguments(Types... given) : values(given...) {}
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
