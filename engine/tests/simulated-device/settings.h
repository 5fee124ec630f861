// What the environment asks of the simulated device.
#pragma once

#include <string>
#include <vector>

#include "support.h"

namespace simulated {

struct Settings {
  Settings();

  std::vector<unsigned> visible_gpus;  // Physical indices, in the order that HIP sees them.
  std::string isa;                     // A processor and its features: gfx90a:xnack-
  bool trace;
};

inline const Settings& settings() { return the<Settings>(); }

}  // namespace simulated
