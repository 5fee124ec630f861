#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

// The file behind `shared`. A process that is started from this one finds it by a variable.
inline int shared_file() {
  if (getenv("REPRO_SHARED_FILE") == nullptr) {
    setenv("REPRO_SHARED_FILE", std::to_string(memfd_create("shared", 0)).c_str(), 1);
  }
  return std::atoi(getenv("REPRO_SHARED_FILE"));
}

inline off_t shared_bytes = 0;

// Zeroed objects that all processes see. Each process asks for the same ones in the same order.
template <class Type>
Type* shared(size_t count = 1) {
  const off_t start = shared_bytes, page = getpagesize();
  shared_bytes += (count * sizeof(Type) / page + 1) * page;
  const int file = shared_file();
  void* const memory =
      mmap(nullptr, shared_bytes - start, PROT_READ | PROT_WRITE, MAP_SHARED, file, start);
  const bool is_short = lseek(file, 0, SEEK_END) < shared_bytes;
  if (memory == MAP_FAILED || (is_short && ftruncate(file, shared_bytes) != 0)) {
    std::perror("error: cannot share memory");
    _exit(3);
  }
  return static_cast<Type*>(memory);
}
