#include <cstddef>
#include <string>
#include <vector>

// An image, and the symbol of each kernel that is taken from it.
struct CompiledCode {
  std::string image;
  std::vector<std::string> symbols;
};

// For the calls that compile, which are no part of the test.
#define REQUIRE(call) ((call) == 0 ? void() : give_up(#call " failed"))
