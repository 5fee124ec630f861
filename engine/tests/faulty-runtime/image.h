// A code object, which here only names a built-in kernel.
#pragma once

#include <cstddef>
#include <string_view>

namespace faulty {

// The kernel's name follows, and then zeros up to the size.
constexpr std::string_view kImageMagic = "faulty-runtime image of ";
constexpr std::size_t kImageBytes = 8192;

}  // namespace faulty
