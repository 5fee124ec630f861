// Copies between pitched 2-D and 3-D regions. All sizes along a row are in bytes.
#pragma once

#include <cstddef>
#include <cstring>

namespace simulated {

struct Rectangle {
  char* start;
  size_t row_pitch;
  size_t slice_pitch;

  char* row(size_t y, size_t z) const { return start + y * row_pitch + z * slice_pitch; }
};

struct Extent {
  size_t width;
  size_t height;
  size_t depth;
};

inline void copy_rectangle(Rectangle destination, Rectangle source, Extent extent) {
  for (size_t z = 0; z < extent.depth; ++z) {
    for (size_t y = 0; y < extent.height; ++y) {
      std::memmove(destination.row(y, z), source.row(y, z), extent.width);
    }
  }
}

}  // namespace simulated
