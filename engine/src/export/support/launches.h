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
