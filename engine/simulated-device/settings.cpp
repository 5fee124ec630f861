// Reads the settings.
#include "settings.h"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>
#include <string_view>

#include "agents.h"
#include "attachment.h"

namespace simulated {
namespace {

constexpr unsigned kMostGpus = 64;

std::string variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && text.front() == ' ') text.remove_prefix(1);
  while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
  return text;
}

std::optional<unsigned> parse_number(std::string_view text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

unsigned gpu_count(size_t otherwise) {
  const std::string text = variable("SIMULATED_GPUS", std::to_string(otherwise));
  const auto count = parse_number(trim(text));
  if (!count || *count > kMostGpus) {
    fatal("SIMULATED_GPUS is '" + text + "'; it takes 0 to " + std::to_string(kMostGpus));
  }
  return *count;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> entries;
  for (size_t comma = 0; comma != std::string_view::npos; text.remove_prefix(comma + 1)) {
    comma = text.find(',');
    entries.push_back(trim(text.substr(0, comma)));
  }
  return entries;
}

// Without SIMULATED_GPUS, there is a GPU for each architecture named.
std::vector<std::string> architectures() {
  if (attachment() != nullptr && attachment()->isas != nullptr) {
    const auto given = split_at_commas(attachment()->isas);
    return {given.begin(), given.end()};
  }
  const std::string text = variable("SIMULATED_ISA", "gfx90a:sramecc+:xnack-");
  const auto entries = split_at_commas(text);
  const auto is_isa = [](std::string_view entry) { return entry.rfind("gfx", 0) == 0; };
  if (!std::all_of(entries.begin(), entries.end(), is_isa)) {
    fatal("SIMULATED_ISA is '" + text + "'; it takes names such as gfx942,gfx90a:xnack-");
  }
  const unsigned count = gpu_count(entries.size());
  if (entries.size() != 1 && entries.size() != count) {
    fatal("SIMULATED_ISA names " + std::to_string(entries.size()) +
          " architectures, and SIMULATED_GPUS is " + std::to_string(count));
  }
  std::vector<std::string> isas(entries.begin(), entries.end());
  isas.resize(count, std::string(entries.front()));
  return isas;
}

// ROCr takes the start of a UUID in either case, if it has a digit and only one GPU matches it.
std::optional<unsigned> find_by_uuid(unsigned count, std::string_view start) {
  if (start.size() <= std::strlen("GPU-")) return std::nullopt;
  std::optional<unsigned> found;
  for (unsigned index = 0; index < count; ++index) {
    if (strncasecmp(uuid(gpu_agent(index)).c_str(), start.data(), start.size()) != 0) continue;
    if (found) return std::nullopt;
    found = index;
  }
  return found;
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
  for (const std::string_view entry : split_at_commas(filter)) {
    auto index = parse_number(entry);
    if (!index) index = find_by_uuid(count, entry);
    if (!index || *index >= count) break;
    if (std::count(selected.begin(), selected.end(), *index) != 0) break;
    selected.push_back(*index);
  }
  return selected;
}

}  // namespace

Settings::Settings()
    : isas(architectures()),
      visible_gpus(select_gpus(isas.size(), std::getenv("ROCR_VISIBLE_DEVICES"))),
      trace(variable("SIMULATED_TRACE", "0") != "0"),
      skips_binary_kernels(variable("SIMULATED_SKIP_BINARY_KERNELS", "0") != "0") {}

}  // namespace simulated
