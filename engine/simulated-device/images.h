// Images, which are what HIP's arrays, textures and surfaces are made of.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simulated {

// A place or a size in an image, counted in texels.
struct Texels {
  int64_t x, y, z;
};

struct TexelFormat {
  size_t channels;
  size_t channel_size;

  size_t size() const { return channels * channel_size; }
};

// What an image's handle points to. Its texels lie row by row, where a GPU would tile them.
struct Image {
  char* data;
  TexelFormat format;
  Texels size;
  size_t row_pitch;
  size_t slice_pitch;
  bool has_layered_rows = false;  // An array of 1-D images.

  // Ordinary memory, seen as an image. A pitch of 0 leaves no gap.
  static Image over(const void* data, TexelFormat format, Texels size, size_t row_pitch,
                    size_t slice_pitch);

  // Null outside the image.
  char* texel(Texels place) const;
};

// As on a GPU, a texel outside the source reads as zero, and one outside the destination is lost.
void copy_texels(const Image& destination, Texels destination_origin, const Image& source,
                 Texels source_origin, Texels size);

}  // namespace simulated
