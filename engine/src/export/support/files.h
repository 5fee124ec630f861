#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

inline std::optional<std::string> read_file(const std::string& path, size_t most = SIZE_MAX) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::string bytes;
  char block[4096];
  ssize_t count;
  while ((count = TEMP_FAILURE_RETRY(
              read(file, block, std::min(sizeof block, most - bytes.size())))) > 0) {
    bytes.append(block, count);
  }
  close(file);
  if (count < 0) return {};
  return bytes;
}

inline int64_t hash_file(const std::string& path, std::optional<int64_t> size = {},
                         int line = __builtin_LINE()) {
  std::optional<std::string> bytes = read_file(path, size.value_or(INT64_MAX));
  if (!bytes) fail("cannot read " + path, line);
  return hash_of(Elements<uint8_t>(bytes->data(), int64_t(bytes->size()), 0, size, line));
}

// The test starts with no files of an earlier run. The folder is removed when it ends.
inline void enter_scratch_folder() {
  char name[] = "scratch-XXXXXX";
  if (mkdtemp(name) == nullptr || chdir(name) != 0) give_up("cannot make a scratch folder here");
  setenv("REPRO_SCRATCH", std::filesystem::current_path().c_str(), 1);
}

inline void remove_scratch_folder() {
  std::error_code unheeded;
  std::filesystem::remove_all(getenv("REPRO_SCRATCH"), unheeded);
}

// Fails unless the path leads into the scratch folder, or into one of the others.
inline std::string data_path(const std::string& path,
                             std::initializer_list<const char*> others = {},
                             int line = __builtin_LINE()) {
  std::error_code unheeded;
  const auto target =
      std::filesystem::weakly_canonical(std::filesystem::current_path() / path, unheeded);
  const auto holds = [&](const std::filesystem::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), target.begin(), target.end()).first ==
           folder.end();
  };
  if (!holds(getenv("REPRO_SCRATCH")) && std::none_of(others.begin(), others.end(), holds)) {
    fail(path + " is outside the scratch folder", line);
  }
  return path;
}

inline const char* c_text(const std::string& text, int line = __builtin_LINE()) {
  if (text.find('\0') != text.npos) fail("C would cut this text short at its NUL", line);
  return text.c_str();
}
