// Reads the kernels and variables out of an AMD GPU code object, which is an ELF file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simulated {

struct Symbol {
  std::string name;
  std::string kernel;          // The kernel that this symbol describes; empty for a variable.
  std::vector<char> value;     // A variable's storage, with its initial value.
  bool lacks_address = false;  // That value holds an address, which has not been filled in.
};

// Nothing if the file is malformed, or is for another kind of machine.
std::optional<std::vector<Symbol>> read_symbols(std::string_view file);

}  // namespace simulated
