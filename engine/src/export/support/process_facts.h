#include <dirent.h>
#include <fcntl.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// What Linux says of a process or a thread. It allocates nothing, since a thread that is stopped
// may be inside malloc.
class Task {
 public:
  explicit Task(pid_t id) {
    char path[64];
    std::snprintf(path, sizeof path, "/proc/%d/task/%d/stat", id, id);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    if (read(file, stat_, sizeof stat_ - 1) < 0) stat_[0] = 0;
    close(file);
  }

  // Counted as in proc(5). A task that is gone has empty fields.
  const char* field(int number) const {
    const char* space = std::strrchr(stat_, ')');
    for (int next = 3; next <= number && space != nullptr; ++next)
      space = std::strchr(space + 1, ' ');
    return space == nullptr ? "" : space + 1;
  }

  char state() const { return *field(3); }

  bool has_ended() const {
    constexpr long kIsExiting = 4;
    return state() == 0 || state() == 'Z' || (std::atol(field(9)) & kIsExiting) != 0;
  }

 private:
  char stat_[1024] = {};
};

inline std::vector<int> numbers_in(const char* folder) {
  std::vector<int> numbers;
  DIR* const listing = opendir(folder);
  if (listing == nullptr) give_up(join_text("cannot list ", folder));
  while (const dirent* entry = readdir(listing)) {
    if (entry->d_name[0] != '.') numbers.push_back(std::atoi(entry->d_name));
  }
  closedir(listing);
  return numbers;
}

using ThreadIds = std::vector<pid_t>;

// Oldest first.
inline ThreadIds live_threads() {
  ThreadIds ids = numbers_in("/proc/self/task");
  ids.erase(std::remove_if(ids.begin(), ids.end(), [](pid_t id) { return Task(id).has_ended(); }),
            ids.end());
  return ids;
}

// The listing has a descriptor of its own.
inline int64_t descriptor_count() { return int64_t(numbers_in("/proc/self/fd").size()) - 1; }

inline int64_t resident_bytes() {
  long pages = 0;
  FILE* const file = std::fopen("/proc/self/statm", "re");
  if (file == nullptr || std::fscanf(file, "%*d %ld", &pages) != 1)
    give_up("cannot read /proc/self/statm");
  std::fclose(file);
  return pages * getpagesize();
}

// A sample is taken before and after each stretch of passes. The stretch that grew most is left
// out, since a pool or a heap that grows once is no leak. `sign` is -1 for samples of what is free.
template <size_t kSamples>
void check_growth(const char* what, const std::array<int64_t, kSamples>& samples, int64_t passes,
                  double allowed, int sign = 1, int line = __builtin_LINE()) {
  int64_t most = INT64_MIN;
  for (size_t end = 1; end < kSamples; ++end)
    most = std::max(most, sign * (samples[end] - samples[end - 1]));
  const double growth =
      double(sign * (samples.back() - samples.front()) - most) / double(passes * (kSamples - 2));
  if (!(growth <= allowed)) fail(join_text("a leak: ", what, " grew by ", growth, " a pass"), line);
}
