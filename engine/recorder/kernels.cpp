#include "kernels.h"

#include <mutex>
#include <shared_mutex>
#include <string>
#include <unordered_map>

namespace recorder {
namespace {

struct KnownSizes {
  std::shared_mutex mutex;
  std::unordered_map<Word, Sizes> by_kernel;
};

}  // namespace

Sizes parameter_sizes(const Function& function, Word kernel) {
  {
    auto& known = the<KnownSizes>();
    const std::shared_lock lock(known.mutex);
    const auto found = known.by_kernel.find(kernel);
    if (found != known.by_kernel.end()) return found->second;
  }
  Sizes sizes = vendor::describe_kernel(function, kernel);
  if (sizes) remember_sizes(kernel, sizes);
  return sizes;
}

void remember_sizes(Word kernel, Sizes sizes) {
  const std::lock_guard lock(the<KnownSizes>().mutex);
  the<KnownSizes>().by_kernel[kernel] = std::move(sizes);
}

void forget_sizes(Word kernel) {
  const std::lock_guard lock(the<KnownSizes>().mutex);
  the<KnownSizes>().by_kernel.erase(kernel);
}

void note_variable(Word symbol, const char* name, Word size) {
  add_note(Tag::kVariable, symbol, std::to_string(size) + " " + name);
}

}  // namespace recorder
