// A test library with the ABI of hipFile's public header, for HIP on the simulated device, where
// device memory is host memory.
//
// FILE_LIBRARY_READ and FILE_LIBRARY_WRITE break those calls:
//   nothing    claims the whole count, and moves no byte
//   short      moves half
//   a number   returns it; -1 comes with ENOSPC, and `silent` is -1 with no errno
// FILE_LIBRARY_OPEN makes hipFileDriverOpen report that status of the runtime.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <string>

struct FileError {
  int code;
  int runtime;
};

struct FileDescription {
  int kind;
  union {
    int descriptor;
    void* pointer;
  } handle;
  const void* operations;
};

namespace {

constexpr int by_descriptor = 1;
constexpr int io_not_supported = 5008;
constexpr int runtime_error = 5011;
constexpr int invalid_memory_type = 5013;
constexpr int invalid_value = 5022;
constexpr int memory_already_registered = 5023;
constexpr int memory_not_registered = 5024;
constexpr int handle_not_registered = 5027;

std::mutex mutex;
// Each handle's descriptor, opened again without O_DIRECT so that any alignment works.
std::map<const void*, std::unique_ptr<int>> files;
std::map<const void*, size_t> buffer_sizes;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// From whichever runtime the process has loaded, so that this library links to none.
void* runtime_function(const char* name) {
  void* program = dlopen(nullptr, RTLD_LAZY);
  link_map* loaded = nullptr;
  dlinfo(program, RTLD_DI_LINKMAP, &loaded);
  for (; loaded != nullptr; loaded = loaded->l_next) {
    void* library = dlopen(loaded->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (void* function = library == nullptr ? nullptr : dlsym(library, name)) return function;
  }
  std::abort();
}

// hipFile takes only device memory. Gives 0 for that, and else its code.
int check_memory(const void* buffer) {
  constexpr int device_memory = 2;
  // hipPointerAttribute_t, of which only the first field is read.
  struct {
    int type;
    std::array<void*, 4> others;
  } attributes{};
  using Describe = int (*)(void* attributes, const void* pointer);
  static const auto describe =
      reinterpret_cast<Describe>(runtime_function("hipPointerGetAttributes"));
  if (buffer == nullptr) return invalid_value;
  const bool is_known = describe(&attributes, buffer) == 0;
  return is_known && attributes.type == device_memory ? 0 : invalid_memory_type;
}

ssize_t transfer(bool writes, void* file, const void* buffer, size_t size, off_t offset,
                 off_t buffer_offset) {
  if (offset < 0 || buffer_offset < 0) return -invalid_value;
  int descriptor = -1;
  {
    const std::lock_guard lock(mutex);
    const auto known = files.find(file);
    if (known == files.end()) return -handle_not_registered;
    descriptor = *known->second;
    const auto registered = buffer_sizes.find(buffer);
    if (registered != buffer_sizes.end() && buffer_offset + size > registered->second)
      return -invalid_value;
  }
  const std::string fault = setting(writes ? "FILE_LIBRARY_WRITE" : "FILE_LIBRARY_READ");
  if (fault == "nothing") return static_cast<ssize_t>(size);
  if (fault == "short") {
    size /= 2;
  } else if (!fault.empty()) {
    errno = fault == "silent" ? 0 : ENOSPC;
    return fault == "silent" ? -1 : std::stol(fault);
  }
  char* memory = static_cast<char*>(const_cast<void*>(buffer)) + buffer_offset;
  return writes ? pwrite(descriptor, memory, size, offset)
                : pread(descriptor, memory, size, offset);
}

// As in hipFile, the size and offsets are read only when the stream gets there.
struct Queued {
  bool writes;
  void* file;
  void* buffer;
  size_t* size;
  off_t* offset;
  off_t* buffer_offset;
  ssize_t* count;
};

void run_queued(void* data) {
  const std::unique_ptr<Queued> it(static_cast<Queued*>(data));
  *it->count =
      transfer(it->writes, it->file, it->buffer, *it->size, *it->offset, *it->buffer_offset);
}

FileError enqueue(const Queued& queued, void* stream) {
  using Launch = int (*)(void* stream, void (*function)(void*), void* data);
  static const auto launch = reinterpret_cast<Launch>(runtime_function("hipLaunchHostFunc"));
  // Now, since a host function may not call the runtime.
  if (const int code = check_memory(queued.buffer)) return {code, 0};
  auto* data = new Queued(queued);
  const int status = launch(stream, run_queued, data);
  if (status == 0) return {};
  delete data;
  return {runtime_error, status};
}

}  // namespace

extern "C" {

FileError hipFileDriverOpen() {
  const std::string fault = setting("FILE_LIBRARY_OPEN");
  return fault.empty() ? FileError{} : FileError{runtime_error, std::stoi(fault)};
}

FileError hipFileDriverClose() { return {}; }

FileError hipFileHandleRegister(void** file, const FileDescription* description) {
  if (file == nullptr) return {invalid_value, 0};
  if (description->kind != by_descriptor || description->operations != nullptr)
    return {io_not_supported, 0};
  const int descriptor = description->handle.descriptor;
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  auto reopened = std::make_unique<int>(open(path.c_str(), fcntl(descriptor, F_GETFL) & O_ACCMODE));
  if (*reopened < 0) return {invalid_value, 0};
  *file = reopened.get();
  const std::lock_guard lock(mutex);
  files[*file] = std::move(reopened);
  return {};
}

void hipFileHandleDeregister(void* file) {
  const std::lock_guard lock(mutex);
  if (const auto known = files.extract(file)) close(*known.mapped());
}

FileError hipFileBufRegister(const void* buffer, size_t size, int /*flags*/) {
  if (const int code = check_memory(buffer)) return {code, 0};
  const std::lock_guard lock(mutex);
  return {buffer_sizes.emplace(buffer, size).second ? 0 : memory_already_registered, 0};
}

FileError hipFileBufDeregister(const void* buffer) {
  const std::lock_guard lock(mutex);
  return {buffer_sizes.erase(buffer) == 1 ? 0 : memory_not_registered, 0};
}

ssize_t hipFileRead(void* file, void* buffer, size_t size, off_t offset, off_t buffer_offset) {
  if (const int code = check_memory(buffer)) return -code;
  return transfer(false, file, buffer, size, offset, buffer_offset);
}

ssize_t hipFileWrite(void* file, const void* buffer, size_t size, off_t offset,
                     off_t buffer_offset) {
  if (const int code = check_memory(buffer)) return -code;
  return transfer(true, file, buffer, size, offset, buffer_offset);
}

FileError hipFileReadAsync(void* file, void* buffer, size_t* size, off_t* offset,
                           off_t* buffer_offset, ssize_t* count, void* stream) {
  return enqueue({false, file, buffer, size, offset, buffer_offset, count}, stream);
}

FileError hipFileWriteAsync(void* file, void* buffer, size_t* size, off_t* offset,
                            off_t* buffer_offset, ssize_t* count, void* stream) {
  return enqueue({true, file, buffer, size, offset, buffer_offset, count}, stream);
}

}  // extern "C"
