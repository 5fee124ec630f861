// Reads the planted faults, and causes those that are the same for every call.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <list>
#include <sstream>
#include <string>
#include <thread>

#include "call.h"

namespace faulty {
namespace {

// In the order of `Fault`.
constexpr std::string_view kFaultNames[] = {
    "hang",  "crash",  "exit",    "slow",  "flood", "corrupt", "drop",  "early",
    "leak",  "blind",  "deny",    "twice", "late",  "reused",  "stale", "short",
    "pitch", "unlink", "abandon", "aloof", "half",  "noisy",   "dangle"};

struct Plant {
  unsigned fault = 0;
  std::string call;
  std::uint64_t nth = 0;  // Zero for every call.
  std::atomic<std::uint64_t> calls{0};
  std::string cure;  // The first call of this ends the fault.
  std::atomic<bool> is_cured{false};
};

struct Plants {
  std::list<Plant> all;

  Plants() {
    const char* const text = std::getenv("FAULTY_PLANT");
    std::istringstream entries(text == nullptr ? "" : text);
    for (std::string entry; std::getline(entries, entry, ',');) add(entry);
    std::atexit([] { enter_phase("at_exit"); });
  }

  void add(const std::string& entry) {
    Plant& plant = all.emplace_back();
    std::istringstream words(entry);
    std::string fault;
    words >> fault >> plant.call;
    if (entry.find(" before ") != std::string::npos) {
      words >> plant.cure >> plant.cure;
    } else if (!words.eof() && !(words >> std::ws).eof()) {
      words >> plant.nth;
    }
    plant.fault = std::find(std::begin(kFaultNames), std::end(kFaultNames), fault) - kFaultNames;
    if (words.fail() || !words.eof() || plant.fault == std::size(kFaultNames)) {
      std::fprintf(stderr, "FAULTY_PLANT: `%s` is not FAULT CALL [NTH]\n", entry.c_str());
      std::abort();
    }
  }
};

// A bit for each `Fault`.
thread_local unsigned current_faults = 0;

[[noreturn]] void hang() {
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

// Whether the device's marker file can be opened in this mode.
bool open_wedge_marker(int device, const char* mode) {
  const char* const prefix = std::getenv("FAULTY_WEDGE");
  if (prefix == nullptr) return false;
  std::FILE* const marker = std::fopen((prefix + std::to_string(device)).c_str(), mode);
  return marker != nullptr && std::fclose(marker) == 0;
}

void flood() {
  std::string mebibyte(std::size_t{1} << 20, '\0');
  for (std::size_t i = 0; i < mebibyte.size(); ++i) mebibyte[i] = static_cast<char>(i);
  for (auto left = setting("FAULTY_FLOOD_MIB", 4096); left > 0; --left) {
    std::fwrite(mebibyte.data(), 1, mebibyte.size(), stdout);
  }
  std::fflush(stdout);
}

}  // namespace

void enter(std::string_view name) {
  current_faults = 0;
  for (Plant& plant : lasting<Plants>().all) {
    if (plant.cure == name) plant.is_cured = true;
    if (plant.call == name && !plant.is_cured && (plant.nth == 0 || ++plant.calls == plant.nth)) {
      current_faults |= 1U << plant.fault;
    }
  }
  if (has_fault(Fault::kFlood)) flood();
  if (has_fault(Fault::kSlow)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(setting("FAULTY_SLOW_MS", 500)));
  }
  if (has_fault(Fault::kExit)) std::_Exit(0);
  if (has_fault(Fault::kCrash)) crash();
  if (has_fault(Fault::kHang)) {
    open_wedge_marker(physical_device(), "w");
    hang();
  }
}

void enter_phase(std::string_view name) {
  const unsigned kept = current_faults;
  enter(name);
  current_faults = kept;
}

bool has_fault(Fault fault) { return (current_faults >> static_cast<unsigned>(fault) & 1U) != 0; }

bool is_planted(Fault fault) {
  const auto& plants = lasting<Plants>().all;
  return std::any_of(plants.begin(), plants.end(), [&](const Plant& plant) {
    return plant.fault == static_cast<unsigned>(fault);
  });
}

void crash() {
  volatile int* volatile nowhere = nullptr;
  *nowhere = 0;  // NOLINT(clang-analyzer-core.NullDereference): this is the fault.
  std::abort();
}

void hang_if_wedged(int device) {
  if (open_wedge_marker(device, "r")) hang();
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

}  // namespace faulty
