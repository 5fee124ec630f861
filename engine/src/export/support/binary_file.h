#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

// A code object, or data, in the folder that holds this program. It is never destroyed.
class BinaryFile {
 public:
  explicit BinaryFile(const char* name)
      : path_(std::filesystem::read_symlink("/proc/self/exe").replace_filename(name)) {}

  const char* path() const { return path_.c_str(); }

  const std::string& image(int line = __builtin_LINE()) const {
    if (!image_) fail("cannot read " + path_, line);
    return *image_;
  }

  // Its address is the same each time, so it also stands in for a host stub.
  char* symbol(const char* entry) {
    const std::lock_guard lock(mutex_);
    return symbols_.try_emplace(entry, entry).first->second.data();
  }

 private:
  std::string path_;
  std::optional<std::string> image_ = read_file(path_);
  std::mutex mutex_;
  std::map<std::string, std::string> symbols_;
};

// A formula for `fill` or `check`, which gives the elements that lie in a file.
template <class Type>
auto elements_in(const BinaryFile& file, int line = __builtin_LINE()) {
  return [&bytes = file.image(line), line](size_t element) {
    Type value;
    if ((element + 1) * sizeof value > bytes.size()) fail("the file is too short", line);
    std::memcpy(&value, bytes.data() + element * sizeof value, sizeof value);
    return value;
  };
}
