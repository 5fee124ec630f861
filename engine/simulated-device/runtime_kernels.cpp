// The parameters follow HIP 6.3's own kernels (rocclr/device/blitcl.cpp), and change between
// releases.
#include "runtime_kernels.h"

#include <algorithm>
#include <array>
#include <functional>
#include <list>

#include "fiber.h"
#include "images.h"
#include "rectangle.h"
#include "support.h"

namespace simulated {
namespace {

// OpenCL's ulong4.
struct alignas(32) Vector4 {
  uint64_t x, y, z, w;
};

// Each copy doubles the filled part, so that a one-byte pattern is fast too.
void fill(char* start, size_t size, const char* pattern, size_t pattern_size) {
  size_t filled = std::min(size, pattern_size);
  std::memcpy(start, pattern, filled);
  for (; filled < size; filled *= 2) {
    std::memcpy(start + filled, start, std::min(filled, size - filled));
  }
}

void fill_buffer(KernelArguments arguments) {
  auto* start = arguments.next<char*>();
  const auto* pattern = arguments.next<const char*>();
  const size_t pattern_elements = arguments.next<uint32_t>();
  const size_t element_size = arguments.next<uint32_t>();
  const auto* end = arguments.next<const char*>();
  fill(start, end - start, pattern, pattern_elements * element_size);
}

void fill_rows(KernelArguments arguments) {
  // Of four pointers, to elements of 1, 2, 4 and 8 bytes, one is set.
  char* buffer = nullptr;
  size_t element_size = 0;
  for (const size_t size : {1, 2, 4, 8}) {
    if (auto* pointer = arguments.next<char*>()) {
      buffer = pointer;
      element_size = size;
    }
  }
  const auto* pattern = arguments.next<const char*>();
  const size_t pattern_elements = arguments.next<uint32_t>();
  const auto origin = arguments.next<uint64_t>();
  const auto width = arguments.next<uint64_t>();
  const auto height = arguments.next<uint64_t>();
  const auto pitch = arguments.next<uint64_t>();
  if (buffer == nullptr) fatal("a 2-D fill names no buffer");
  for (uint64_t row = 0; row < height; ++row) {
    fill(buffer + (origin + row * pitch) * element_size, width * element_size, pattern,
         pattern_elements * element_size);
  }
}

void copy_buffer(KernelArguments arguments) {
  const auto* source = arguments.next<const char*>();
  auto* destination = arguments.next<char*>();
  std::memmove(destination, source, arguments.next<uint64_t>());
}

// The aligned variant counts in elements, whose size is the extent's fourth component.
template <bool aligned>
void copy_buffer_rectangle(KernelArguments arguments) {
  auto* source = arguments.next<char*>();
  auto* destination = arguments.next<char*>();
  const auto source_layout = arguments.next<Vector4>();
  const auto destination_layout = arguments.next<Vector4>();
  const auto extent = arguments.next<Vector4>();
  const size_t unit = aligned ? extent.w : 1;
  const auto rectangle = [=](char* base, const Vector4& layout) {
    return Rectangle{base + layout.z * unit, layout.x * unit, layout.y * unit};
  };
  copy_rectangle(rectangle(destination, destination_layout), rectangle(source, source_layout),
                 {extent.x * unit, extent.y, extent.z});
}

// OpenCL's int4, for a place or a size in an image.
Texels next_texels(KernelArguments& arguments) {
  struct alignas(16) Int4 {
    int32_t x, y, z, w;
  };
  const auto vector = arguments.next<Int4>();
  return {vector.x, vector.y, vector.z};
}

// The buffer of a copy to or from an image, from that kernel's last two arguments.
Image next_buffer_layout(KernelArguments& arguments, const char* buffer, const Vector4& origin,
                         Texels size) {
  const Texels texel = next_texels(arguments);
  const TexelFormat format{static_cast<size_t>(texel.x), static_cast<size_t>(texel.y)};
  const auto pitch = arguments.next<Vector4>();
  // The origin counts texels, or 32-bit words if a texel has several.
  const char* start = buffer + origin.x * std::min(format.size(), sizeof(uint32_t));
  return Image::over(start, format, size, pitch.x * format.size(), pitch.y * format.size());
}

void copy_buffer_to_image(KernelArguments arguments) {
  const auto* buffer = arguments.next<const char*>();
  const auto* image = arguments.next<const Image*>();
  const auto buffer_origin = arguments.next<Vector4>();
  const Texels image_origin = next_texels(arguments);
  const Texels size = next_texels(arguments);
  const Image source = next_buffer_layout(arguments, buffer, buffer_origin, size);
  copy_texels(*image, image_origin, source, {}, size);
}

void copy_image_to_buffer(KernelArguments arguments) {
  const auto* image = arguments.next<const Image*>();
  const auto* buffer = arguments.next<std::array<char*, 3>>()[0];  // Once for each word size.
  const Texels image_origin = next_texels(arguments);
  const auto buffer_origin = arguments.next<Vector4>();
  const Texels size = next_texels(arguments);
  const Image destination = next_buffer_layout(arguments, buffer, buffer_origin, size);
  copy_texels(destination, {}, *image, image_origin, size);
}

void copy_image(KernelArguments arguments) {
  const auto* source = arguments.next<const Image*>();
  const auto* destination = arguments.next<const Image*>();
  const Texels source_origin = next_texels(arguments);
  const Texels destination_origin = next_texels(arguments);
  copy_texels(*destination, destination_origin, *source, source_origin, next_texels(arguments));
}

// The target of a stream operation: of two pointers, to 32 and 64 bits, one is set.
class Word {
 public:
  explicit Word(KernelArguments& arguments)
      : narrow_(arguments.next<uint32_t*>()), wide_(arguments.next<uint64_t*>()) {}

  Word(void* address, bool is_wide)
      : narrow_(is_wide ? nullptr : static_cast<uint32_t*>(address)),
        wide_(is_wide ? static_cast<uint64_t*>(address) : nullptr) {}

  uint64_t all_bits() const { return narrow_ != nullptr ? UINT32_MAX : UINT64_MAX; }

  uint64_t load() const {
    if (narrow_ != nullptr) return __atomic_load_n(narrow_, __ATOMIC_SEQ_CST);
    return __atomic_load_n(wide_, __ATOMIC_SEQ_CST);
  }

  void store(uint64_t value) const {
    if (narrow_ != nullptr) {
      __atomic_store_n(narrow_, static_cast<uint32_t>(value), __ATOMIC_SEQ_CST);
    } else {
      __atomic_store_n(wide_, value, __ATOMIC_SEQ_CST);
    }
  }

 private:
  uint32_t* narrow_;
  uint64_t* wide_;
};

void write_value(KernelArguments arguments) {
  const Word word(arguments);
  word.store(arguments.next<uint64_t>());
}

// The flags of hipStreamWaitValue32.
enum class Comparison : uint64_t { kAtLeast, kEqual, kAnd, kNor };

bool compare(Comparison comparison, uint64_t current, uint64_t value, uint64_t mask) {
  switch (comparison) {
    case Comparison::kAtLeast:
      return (current & mask) >= value;
    case Comparison::kEqual:
      return (current & mask) == value;
    case Comparison::kAnd:
      return (current & mask & value) != 0;
    case Comparison::kNor:
      return (~(current | value) & mask) != 0;
  }
  fatal("unknown comparison in a stream wait");
}

void wait_value(KernelArguments arguments) {
  const Word word(arguments);
  const uint64_t value = arguments.next<uint64_t>() & word.all_bits();
  const auto comparison = arguments.next<Comparison>();
  const uint64_t mask = arguments.next<uint64_t>() & word.all_bits();
  while (!compare(comparison, word.load(), value, mask)) Fiber::pause();
}

// hipStreamBatchMemOpParams, which HIP 6.3's headers lack.
struct MemoryOperation {
  enum Kind : uint32_t { kWait32 = 1, kWrite32 = 2, kWait64 = 4, kWrite64 = 5 };

  Kind kind;
  void* address;
  uint64_t value;
  uint32_t flags;
  uint64_t unused[2];

  // Gives whether the operation is done.
  bool attempt() const {
    const Word word(address, kind == kWait64 || kind == kWrite64);
    if (kind == kWrite32 || kind == kWrite64) word.store(value);
    if (kind != kWait32 && kind != kWait64) return true;
    return compare(static_cast<Comparison>(flags), word.load(), value & word.all_bits(),
                   word.all_bits());
  }
};

// HIP gives each operation a block of its own, so a wait holds up none of the others.
void run_memory_operations(KernelArguments arguments) {
  const auto* first = arguments.next<const MemoryOperation*>();
  std::list<MemoryOperation> pending(first, first + arguments.next<uint32_t>());
  for (;;) {
    pending.remove_if(std::mem_fn(&MemoryOperation::attempt));
    if (pending.empty()) return;
    Fiber::pause();
  }
}

// The host's code has a heap and a barrier for its whole grid, so neither needs preparing.
void prepare_nothing(KernelArguments /*arguments*/) {}

constexpr std::array kRuntimeKernels{
    RuntimeKernel{"__amd_rocclr_batchMemOp", run_memory_operations, /*waits=*/true},
    RuntimeKernel{"__amd_rocclr_copyBuffer", copy_buffer},
    RuntimeKernel{"__amd_rocclr_copyBufferRect", copy_buffer_rectangle<false>},
    RuntimeKernel{"__amd_rocclr_copyBufferRectAligned", copy_buffer_rectangle<true>},
    RuntimeKernel{"__amd_rocclr_copyBufferToImage", copy_buffer_to_image},
    RuntimeKernel{"__amd_rocclr_copyImage", copy_image},
    RuntimeKernel{"__amd_rocclr_copyImage1DA", copy_image},
    RuntimeKernel{"__amd_rocclr_copyImageToBuffer", copy_image_to_buffer},
    RuntimeKernel{"__amd_rocclr_fillBufferAligned", fill_buffer},
    RuntimeKernel{"__amd_rocclr_fillBufferAligned2D", fill_rows},
    RuntimeKernel{"__amd_rocclr_gwsInit", prepare_nothing},
    RuntimeKernel{"__amd_rocclr_initHeap", prepare_nothing},
    RuntimeKernel{"__amd_rocclr_streamOpsWait", wait_value, /*waits=*/true},
    RuntimeKernel{"__amd_rocclr_streamOpsWrite", write_value},
};

}  // namespace

const RuntimeKernel* find_runtime_kernel(std::string_view name) {
  for (const RuntimeKernel& kernel : kRuntimeKernels) {
    if (kernel.name == name) return &kernel;
  }
  return nullptr;
}

}  // namespace simulated
