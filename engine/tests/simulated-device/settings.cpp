// Reads the settings from the environment.
#include "settings.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>
#include <string_view>

namespace simulated {
namespace {

constexpr unsigned kMostGpus = 64;

std::string variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

std::optional<unsigned> parse_number(std::string_view text) {
  while (!text.empty() && text.front() == ' ') text.remove_prefix(1);
  while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

unsigned gpu_count() {
  const std::string text = variable("SIMULATED_GPUS", "1");
  const auto count = parse_number(text);
  if (!count || *count > kMostGpus) {
    fatal("SIMULATED_GPUS is '" + text + "'; it takes 0 to " + std::to_string(kMostGpus));
  }
  return *count;
}

// As in ROCr, the list ends at the first entry that is repeated or names no GPU, and an empty
// list hides them all.
std::vector<unsigned> select_gpus(unsigned count, const char* filter) {
  std::vector<unsigned> selected;
  if (filter == nullptr) {
    selected.resize(count);
    std::iota(selected.begin(), selected.end(), 0);
    return selected;
  }
  for (std::string_view rest = filter; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    const auto index = parse_number(entry);
    if (!index || *index >= count) break;
    if (std::count(selected.begin(), selected.end(), *index) != 0) break;
    selected.push_back(*index);
  }
  return selected;
}

}  // namespace

Settings::Settings()
    : visible_gpus(select_gpus(gpu_count(), std::getenv("ROCR_VISIBLE_DEVICES"))),
      isa(variable("SIMULATED_ISA", "gfx90a:sramecc+:xnack-")),
      trace(variable("SIMULATED_TRACE", "0") != "0") {}

}  // namespace simulated
