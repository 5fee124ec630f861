// Device code, which a runtime takes as an address without a size.
#pragma once

#include <optional>

#include "trace.h"

namespace recorder {

std::optional<Stored> store_image(Word address);

std::optional<Stored> store_image_file(const char* path);

}  // namespace recorder
