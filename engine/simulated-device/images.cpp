// Creates images and samplers, and copies texels. Nothing here samples.
#include "images.h"

#include <hsa/hsa_ext_image.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "agents.h"

namespace simulated {
namespace {

constexpr size_t kImageAlignment = 256;
// HIP copies this much of what a handle points to into each texture and surface object.
constexpr size_t kImageDescriptorSize = 48;
constexpr size_t kSamplerDescriptorSize = 32;

static_assert(sizeof(Image) >= kImageDescriptorSize);

struct Images {
  std::mutex mutex;
  std::map<uint64_t, std::unique_ptr<Image>> by_handle;
};

using Channels = std::array<uint32_t, 4>;

// A channel that the format lacks is 0, or 1 if it is alpha.
Channels read_texel(const char* texel, TexelFormat format) {
  if (texel == nullptr) return {};
  Channels channels{0, 0, 0, 1};
  for (size_t index = 0; index < format.channels; ++index) {
    channels.at(index) = 0;
    std::memcpy(&channels.at(index), texel + index * format.channel_size, format.channel_size);
  }
  return channels;
}

void write_texel(char* texel, TexelFormat format, const Channels& channels) {
  if (texel == nullptr) return;
  const uint32_t largest = UINT32_MAX >> (32 - 8 * format.channel_size);
  for (size_t index = 0; index < format.channels; ++index) {
    const uint32_t value = std::min(channels.at(index), largest);
    std::memcpy(texel + index * format.channel_size, &value, format.channel_size);
  }
}

std::optional<size_t> channel_size(hsa_ext_image_channel_type32_t type) {
  switch (type) {
    case HSA_EXT_IMAGE_CHANNEL_TYPE_SNORM_INT8:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_UNORM_INT8:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT8:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8:
      return 1;
    case HSA_EXT_IMAGE_CHANNEL_TYPE_SNORM_INT16:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_UNORM_INT16:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT16:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_HALF_FLOAT:
      return 2;
    case HSA_EXT_IMAGE_CHANNEL_TYPE_SIGNED_INT32:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32:
    case HSA_EXT_IMAGE_CHANNEL_TYPE_FLOAT:
      return 4;
    default:
      return std::nullopt;
  }
}

// Of ROCr's formats, these are the ones that HIP can ask for.
std::optional<TexelFormat> texel_format(hsa_ext_image_format_t format) {
  const auto size = channel_size(format.channel_type);
  if (!size) return std::nullopt;
  switch (format.channel_order) {
    case HSA_EXT_IMAGE_CHANNEL_ORDER_R:
      return TexelFormat{1, *size};
    case HSA_EXT_IMAGE_CHANNEL_ORDER_RG:
      return TexelFormat{2, *size};
    case HSA_EXT_IMAGE_CHANNEL_ORDER_RGBA:
      return TexelFormat{4, *size};
    case HSA_EXT_IMAGE_CHANNEL_ORDER_SRGBA:
      if (format.channel_type != HSA_EXT_IMAGE_CHANNEL_TYPE_UNORM_INT8) return std::nullopt;
      return TexelFormat{4, *size};
    default:
      return std::nullopt;
  }
}

bool is_within_limits(const hsa_ext_image_descriptor_t& descriptor) {
  const bool is_buffer = descriptor.geometry == HSA_EXT_IMAGE_GEOMETRY_1DB;
  return descriptor.width <= (is_buffer ? kLongestImageBuffer : kImageSide) &&
         descriptor.height <= kImageSide && descriptor.depth <= kImageDepth &&
         descriptor.array_size <= kImageDepth;
}

// Sets `image` to a view of the data, unless ROCr would refuse the descriptor.
hsa_status_t lay_out(const hsa_ext_image_descriptor_t& descriptor, const void* data,
                     size_t row_pitch, size_t slice_pitch, Image& image) {
  const auto format = texel_format(descriptor.format);
  if (!format) return static_cast<hsa_status_t>(HSA_EXT_STATUS_ERROR_IMAGE_FORMAT_UNSUPPORTED);
  if (!is_within_limits(descriptor)) {
    return static_cast<hsa_status_t>(HSA_EXT_STATUS_ERROR_IMAGE_SIZE_UNSUPPORTED);
  }
  // A dimension that the geometry lacks is given as 0.
  const auto side = [](size_t length) {
    return std::max(static_cast<int64_t>(length), int64_t{1});
  };
  const Texels size{side(descriptor.width), side(descriptor.height),
                    side(std::max(descriptor.depth, descriptor.array_size))};
  image = Image::over(data, *format, size, row_pitch, slice_pitch);
  image.has_layered_rows = descriptor.geometry == HSA_EXT_IMAGE_GEOMETRY_1DA;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t create_sampler(hsa_ext_sampler_t* sampler) {
  static const std::array<char, kSamplerDescriptorSize> unused{};
  sampler->handle = to_handle(unused.data());
  return HSA_STATUS_SUCCESS;
}

}  // namespace

Image Image::over(const void* data, TexelFormat format, Texels size, size_t row_pitch,
                  size_t slice_pitch) {
  if (row_pitch == 0) row_pitch = size.x * format.size();
  if (slice_pitch == 0) slice_pitch = size.y * row_pitch;
  return {static_cast<char*>(const_cast<void*>(data)), format, size, row_pitch, slice_pitch};
}

char* Image::texel(Texels place) const {
  // gfx9 counts such layers in y, and later GPUs in z.
  if (has_layered_rows) place = {place.x, 0, place.y + place.z};
  const auto is_inside = [](int64_t index, int64_t count) { return 0 <= index && index < count; };
  if (!is_inside(place.x, size.x) || !is_inside(place.y, size.y) || !is_inside(place.z, size.z)) {
    return nullptr;
  }
  return data + place.x * format.size() + place.y * row_pitch + place.z * slice_pitch;
}

void copy_texels(const Image& destination, Texels destination_origin, const Image& source,
                 Texels source_origin, Texels size) {
  for (int64_t z = 0; z < size.z; ++z) {
    for (int64_t y = 0; y < size.y; ++y) {
      for (int64_t x = 0; x < size.x; ++x) {
        const auto from = [=](Texels origin) {
          return Texels{origin.x + x, origin.y + y, origin.z + z};
        };
        write_texel(destination.texel(from(destination_origin)), destination.format,
                    read_texel(source.texel(from(source_origin)), source.format));
      }
    }
  }
}

extern "C" {

hsa_status_t hsa_ext_image_data_get_info(hsa_agent_t /*agent*/,
                                         const hsa_ext_image_descriptor_t* image_descriptor,
                                         hsa_access_permission_t /*access_permission*/,
                                         hsa_ext_image_data_info_t* image_data_info) {
  Image image{};
  const hsa_status_t status = lay_out(*image_descriptor, nullptr, 0, 0, image);
  *image_data_info = {image.size.z * image.slice_pitch, kImageAlignment};
  return status;
}

hsa_status_t hsa_ext_image_create_with_layout(
    hsa_agent_t /*agent*/, const hsa_ext_image_descriptor_t* image_descriptor,
    const void* image_data, hsa_access_permission_t /*access_permission*/,
    hsa_ext_image_data_layout_t /*image_data_layout*/, size_t image_data_row_pitch,
    size_t image_data_slice_pitch, hsa_ext_image_t* image) {
  if (image_data == nullptr || to_handle(image_data) % kImageAlignment != 0) {
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  auto created = std::make_unique<Image>();
  const hsa_status_t status = lay_out(*image_descriptor, image_data, image_data_row_pitch,
                                      image_data_slice_pitch, *created);
  if (status != HSA_STATUS_SUCCESS) return status;
  image->handle = to_handle(created.get());
  auto& images = the<Images>();
  const std::lock_guard lock(images.mutex);
  images.by_handle[image->handle] = std::move(created);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_ext_image_create(hsa_agent_t agent,
                                  const hsa_ext_image_descriptor_t* image_descriptor,
                                  const void* image_data, hsa_access_permission_t access_permission,
                                  hsa_ext_image_t* image) {
  return hsa_ext_image_create_with_layout(agent, image_descriptor, image_data, access_permission,
                                          HSA_EXT_IMAGE_DATA_LAYOUT_OPAQUE, 0, 0, image);
}

// HIP destroys an image once for each peer that has used it.
hsa_status_t hsa_ext_image_destroy(hsa_agent_t /*agent*/, hsa_ext_image_t image) {
  auto& images = the<Images>();
  const std::lock_guard lock(images.mutex);
  images.by_handle.erase(image.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_ext_sampler_create(hsa_agent_t /*agent*/,
                                    const hsa_ext_sampler_descriptor_t* /*sampler_descriptor*/,
                                    hsa_ext_sampler_t* sampler) {
  return create_sampler(sampler);
}

// HIP 6.3's headers lack it.
hsa_status_t hsa_ext_sampler_create_v2(hsa_agent_t /*agent*/, const void* /*sampler_descriptor*/,
                                       hsa_ext_sampler_t* sampler) {
  return create_sampler(sampler);
}

hsa_status_t hsa_ext_sampler_destroy(hsa_agent_t /*agent*/, hsa_ext_sampler_t /*sampler*/) {
  return HSA_STATUS_SUCCESS;
}

}  // extern "C"
}  // namespace simulated
