#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

// Kernels that are compiled as the program starts. The runtime may use them in an exit handler, so
// they are never destroyed.
class DeviceCode {
 public:
  DeviceCode(const char* source, std::vector<std::string> entries,
             std::vector<const char*> options = {})
      : source_(source), entries_(entries), options_(options) {}

  // A child process compiles, so that the test's first step is this process's first call of the
  // runtime. A spawned process finds it done.
  void compile() {
    if (result_->size == 0) {
      if (fork() == 0) {
        const CompiledCode code = compile_for_device(source_, entries_, options_);
        std::string bytes;
        for (const std::string& symbol : code.symbols) bytes += symbol + '\0';
        bytes += code.image;
        if (bytes.size() <= sizeof result_->bytes)
          result_->size = bytes.copy(result_->bytes, bytes.size());
        _exit(0);
      }
      if (wait(nullptr) < 0 || result_->size == 0) give_up("cannot compile the kernels");
    }
    const char* next = result_->bytes;
    for (const std::string& entry : entries_) next += (symbols_[entry] = next).size() + 1;
    image_.assign(next, result_->bytes + result_->size - next);
  }

  const std::string& image() const { return image_; }
  const char* symbol(const char* entry) const { return symbols_.at(entry).c_str(); }

 private:
  struct Result {
    size_t size;
    char bytes[256 << 20];
  };

  const char* source_;
  std::vector<std::string> entries_;
  std::vector<const char*> options_;
  Result* result_ = shared<Result>();
  std::string image_;
  std::map<std::string, std::string> symbols_;
};

inline void write_file(const char* path, const std::string& bytes) {
  FILE* const file = std::fopen(path, "w");
  if (file == nullptr || std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() ||
      std::fclose(file) != 0) {
    give_up(join_text("cannot write ", path));
  }
}
