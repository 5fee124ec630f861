// What the attachment or the environment asks of the simulated device.
#pragma once

#include <string>
#include <vector>

#include "support.h"

namespace simulated {

struct Settings {
  Settings();

  std::vector<std::string> isas;       // By physical index, each as in gfx90a:xnack-
  std::vector<unsigned> visible_gpus;  // Physical indices, in the order that HIP sees them.
  bool trace;
  bool skips_binary_kernels;  // With an attachment, its executor decides.
};

inline const Settings& settings() { return the<Settings>(); }

}  // namespace simulated
