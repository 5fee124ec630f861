// Kernels and variables: their names, their code, and the sizes of their parameters.
#pragma once

#include <optional>
#include <vector>

#include "trace.h"

namespace recorder {

// Null if they are not known.
using Sizes = const std::vector<unsigned>*;

// Gives a copy that lasts for ever.
Sizes keep_sizes(const std::vector<unsigned>& sizes);

// What one vendor's runtime can tell. `hip.cpp` and `cuda.cpp` each define these.
namespace vendor {

// Adds the kernel's notes. `function` is the one that has been given it.
Sizes describe_kernel(const Function& function, Word kernel);
void describe_variable(Word symbol);

// Learns from a call that has succeeded, and that has loaded `image` if it loads any.
void learn(const Function& function, const Word* words, std::optional<Stored> image);

}  // namespace vendor

// It asks the vendor once for each kernel.
Sizes parameter_sizes(const Function& function, Word kernel);
void remember_sizes(Word kernel, Sizes sizes);
// For a handle that may have been another kernel's.
void forget_sizes(Word kernel);

void note_variable(Word symbol, const char* name, Word size);

}  // namespace recorder
