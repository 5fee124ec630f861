// Copies and fills, in streams and as the nodes of graphs.
#include <cstring>

#include "allocations.h"
#include "graphs.h"
#include "streams.h"

namespace faulty {
namespace {

// Numbered as in hipMemcpyKind.
enum Direction : unsigned { kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice, kInferred };

enum class Form { kSynchronous, kAsynchronous };

// The fault `short` copies only whole blocks of this size.
constexpr std::size_t kBlockBytes = 16;

// Gives the greatest size if it overflows, which no allocation has.
std::size_t multiply_add(std::size_t left, std::size_t right, std::size_t addend = 0) {
  std::size_t result = 0;
  const bool overflows = __builtin_mul_overflow(left, right, &result) ||
                         __builtin_add_overflow(result, addend, &result);
  return overflows ? SIZE_MAX : result;
}

struct Rows {
  char* start;
  std::size_t width;
  std::size_t height;
  std::size_t pitch;

  Rows(const void* start, std::size_t width, std::size_t height = 1, std::size_t pitch = 0)
      : start(static_cast<char*>(const_cast<void*>(start))),
        width(width),
        height(height),
        pitch(pitch) {}

  bool are_empty() const { return width == 0 || height == 0; }
  bool are_apart() const { return height <= 1 || width <= pitch; }
  char* row(std::size_t index) const { return start + index * pitch; }
  std::size_t address() const { return reinterpret_cast<std::uintptr_t>(start); }
  Place place() const { return place_of(start, multiply_add(pitch, height - 1, width)); }
};

struct Copy {
  Rows to;
  Rows from;
  Direction direction;
};

struct Fill {
  Rows to;
  unsigned value;
  std::size_t element_bytes;
};

// hipMemsetParams.
struct FillParameters {
  void* to;
  unsigned element_bytes;
  std::size_t height;
  std::size_t pitch;
  unsigned value;
  std::size_t elements_in_row;
};

// A write to rows, as the current call's faults leave it. A graph's launch refuses it once the
// memory at either end has been freed.
Work write_work(Work::Kind kind, const Rows& to, const Rows& from,
                const std::function<void(std::size_t)>& write_row) {
  Work work{kind};
  work.run = [=, drops = has_fault(Fault::kDrop), corrupts = has_fault(Fault::kCorrupt)] {
    for (std::size_t row = 0; row < to.height && !drops; ++row) write_row(row);
    if (corrupts) to.start[to.width / 2] ^= 1;
  };
  work.prepare = [=, target = to.place(), source = from.place()] {
    require(to.place() == target && from.place() == source);
    return Point{};
  };
  return work;
}

// Nothing for a copy of no bytes.
std::optional<Work> copy_work(const Copy& copy) {
  const auto& [to, from, direction] = copy;
  require(to.are_apart() && from.are_apart(), kInvalidPitch);
  for (const Rows& end : {to, from}) {
    require(end.are_empty() || end.pitch == 0 || end.width <= end.pitch);
  }
  require(direction <= kInferred, kInvalidDirection);
  if (to.are_empty()) return {};
  const bool is_to_device = direction == kHostToDevice || direction == kDeviceToDevice;
  const bool is_from_device = direction == kDeviceToHost || direction == kDeviceToDevice;
  require(to.place() != Place::kPageable || !is_to_device);
  require(from.place() != Place::kPageable || !is_from_device);

  Rows written = to;
  if (has_fault(Fault::kShort) && to.width > kBlockBytes) written.width -= to.width % kBlockBytes;
  // A greater pitch would write outside the allocation, with no certain result.
  if (has_fault(Fault::kPitch)) written.pitch = std::min(to.pitch, from.pitch);
  Work work = write_work(Work::Kind::kCopy, to, from, [written, copy](std::size_t row) {
    std::memmove(written.row(row), copy.from.row(row), written.width);
  });
  work.shape = {direction};
  if (to.height > 1) {
    work.shape = {direction, to.width,       to.height, to.address(),
                  to.pitch,  from.address(), from.pitch};
  }
  return work;
}

// Nothing for a fill of no bytes.
std::optional<Work> fill_work(const Fill& fill) {
  const auto& [to, value, element_bytes] = fill;
  if (to.are_empty()) return {};
  require(to.address() % element_bytes == 0 && (to.height == 1 || to.pitch % element_bytes == 0));
  require(to.are_apart() && to.place() != Place::kPageable);

  const bool is_one_byte = element_bytes == 1 || (value & 0xFFU) == (value >> 8U & 0xFFU);
  const std::size_t width = has_fault(Fault::kHalf) && !is_one_byte ? to.width / 2 : to.width;
  Work work = write_work(Work::Kind::kFill, to, to, [fill, width](std::size_t index) {
    char* const row = fill.to.row(index);
    if (fill.element_bytes == 1) {
      std::memset(row, static_cast<int>(fill.value), width);
      return;
    }
    for (std::size_t offset = 0; offset < width; offset += fill.element_bytes) {
      std::memcpy(row + offset, &fill.value, fill.element_bytes);
    }
  });
  if (to.height > 1) work.shape = {element_bytes, to.width, to.height, to.pitch};
  return work;
}

// A node must have bytes to write.
Work work_of_node(const std::optional<Work>& work) {
  if (!work) throw Refusal{kInvalidValue};
  return *work;
}

// As in HIP, only a copy between a device and memory that it can reach goes on in the background.
bool makes_host_wait(const Copy& copy, Form form) {
  const Place target = copy.to.place();
  const Place source = copy.from.place();
  if (form == Form::kSynchronous) return target != Place::kDevice || source != Place::kDevice;
  return target == Place::kPageable || source == Place::kPageable ||
         (target == Place::kPinned && source == Place::kPinned);
}

void submit_copy(const Copy& copy, void* stream, Form form) {
  Lock lock = lock_device();
  const std::optional<Work> work = copy_work(copy);
  if (!work) return;
  const Point done = submit(stream, *work);
  if (makes_host_wait(copy, form)) wait_for(lock, done);
}

void submit_fill(const Fill& fill, void* stream, Form form) {
  Lock lock = lock_device();
  const std::optional<Work> work = fill_work(fill);
  if (!work) return;
  const Point done = submit(stream, *work);
  if (form == Form::kSynchronous && fill.to.place() != Place::kDevice) wait_for(lock, done);
}

Fill elements(void* to, unsigned value, std::size_t count, std::size_t element_bytes) {
  return {{to, multiply_add(count, element_bytes)}, value, element_bytes};
}

}  // namespace

EXPORTED Status hipMemcpy(void* to, const void* from, std::size_t size, Direction direction) {
  const Copy copy{{to, size}, {from, size}, direction};
  return call(__func__, [&] { submit_copy(copy, nullptr, Form::kSynchronous); });
}

EXPORTED Status hipMemcpyAsync(void* to, const void* from, std::size_t size, Direction direction,
                               void* stream) {
  const Copy copy{{to, size}, {from, size}, direction};
  return call(__func__, [&] { submit_copy(copy, stream, Form::kAsynchronous); });
}

EXPORTED Status hipMemcpy2D(void* to, std::size_t to_pitch, const void* from,
                            std::size_t from_pitch, std::size_t width, std::size_t height,
                            Direction direction) {
  const Copy copy{{to, width, height, to_pitch}, {from, width, height, from_pitch}, direction};
  return call(__func__, [&] { submit_copy(copy, nullptr, Form::kSynchronous); });
}

EXPORTED Status hipMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                                 std::size_t from_pitch, std::size_t width, std::size_t height,
                                 Direction direction, void* stream) {
  const Copy copy{{to, width, height, to_pitch}, {from, width, height, from_pitch}, direction};
  return call(__func__, [&] { submit_copy(copy, stream, Form::kAsynchronous); });
}

EXPORTED Status hipMemset(void* to, unsigned value, std::size_t size) {
  const Fill fill = elements(to, value, size, 1);
  return call(__func__, [&] { submit_fill(fill, nullptr, Form::kSynchronous); });
}

EXPORTED Status hipMemsetAsync(void* to, unsigned value, std::size_t size, void* stream) {
  const Fill fill = elements(to, value, size, 1);
  return call(__func__, [&] { submit_fill(fill, stream, Form::kAsynchronous); });
}

EXPORTED Status hipMemsetD16(void* to, std::uint16_t value, std::size_t count) {
  const Fill fill = elements(to, value, count, 2);
  return driver_call(__func__, [&] { submit_fill(fill, nullptr, Form::kSynchronous); });
}

EXPORTED Status hipMemsetD16Async(void* to, std::uint16_t value, std::size_t count, void* stream) {
  const Fill fill = elements(to, value, count, 2);
  return driver_call(__func__, [&] { submit_fill(fill, stream, Form::kAsynchronous); });
}

EXPORTED Status hipMemsetD32(void* to, unsigned value, std::size_t count) {
  const Fill fill = elements(to, value, count, 4);
  return driver_call(__func__, [&] { submit_fill(fill, nullptr, Form::kSynchronous); });
}

EXPORTED Status hipMemsetD32Async(void* to, unsigned value, std::size_t count, void* stream) {
  const Fill fill = elements(to, value, count, 4);
  return driver_call(__func__, [&] { submit_fill(fill, stream, Form::kAsynchronous); });
}

EXPORTED Status hipGraphAddMemcpyNode1D(NodeHandle* node, GraphHandle graph,
                                        const NodeHandle* dependencies, std::size_t count, void* to,
                                        const void* from, std::size_t size, Direction direction) {
  const Copy copy{{to, size}, {from, size}, direction};
  return call(__func__, [&] {
    const Lock lock = lock_device();
    add_node(node, graph, dependencies, count, [&] { return work_of_node(copy_work(copy)); });
  });
}

EXPORTED Status hipGraphAddMemsetNode(NodeHandle* node, GraphHandle graph,
                                      const NodeHandle* dependencies, std::size_t count,
                                      const FillParameters* parameters) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(parameters != nullptr);
    const auto& [to, element_bytes, height, pitch, value, elements_in_row] = *parameters;
    require(element_bytes == 1 || element_bytes == 2 || element_bytes == 4);
    const Fill fill{
        {to, multiply_add(elements_in_row, element_bytes), height, pitch}, value, element_bytes};
    add_node(node, graph, dependencies, count, [&] { return work_of_node(fill_work(fill)); });
  });
}

}  // namespace faulty
