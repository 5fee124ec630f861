#include "kernels.h"

#include <mutex>
#include <set>
#include <string>
#include <unordered_map>

namespace recorder {
namespace {

// Nothing in it is ever freed, so a launch finds a recent kernel without taking a lock.
class KnownSizes {
 public:
  std::atomic<Sizes>& of(Word kernel) {
    std::atomic<Entry*>& recent = recent_[kernel % kRecentKernels];
    Entry* entry = recent;
    if (entry == nullptr || entry->first != kernel) {
      const std::lock_guard lock(mutex_);
      recent = entry = &*by_kernel_.try_emplace(kernel, nullptr).first;
    }
    return entry->second;
  }

  Sizes keep(const std::vector<unsigned>& sizes) {
    const std::lock_guard lock(mutex_);
    return &*lists_.insert(sizes).first;
  }

 private:
  using Entry = std::pair<const Word, std::atomic<Sizes>>;
  static constexpr Word kRecentKernels = 1021;  // A prime, since handles are aligned.

  std::mutex mutex_;
  std::unordered_map<Word, std::atomic<Sizes>> by_kernel_;
  std::set<std::vector<unsigned>> lists_;
  std::atomic<Entry*> recent_[kRecentKernels] = {};
};

}  // namespace

Sizes keep_sizes(const std::vector<unsigned>& sizes) { return the<KnownSizes>().keep(sizes); }

Sizes parameter_sizes(const Function& function, Word kernel) {
  if (Sizes known = the<KnownSizes>().of(kernel)) return known;
  Sizes sizes = vendor::describe_kernel(function, kernel);
  if (sizes != nullptr) remember_sizes(kernel, sizes);
  return sizes;
}

void remember_sizes(Word kernel, Sizes sizes) { the<KnownSizes>().of(kernel) = sizes; }

void forget_sizes(Word kernel) { remember_sizes(kernel, nullptr); }

void note_variable(Word symbol, const char* name, Word size) {
  add_note(Tag::kVariable, symbol, std::to_string(size) + " " + name);
}

}  // namespace recorder
