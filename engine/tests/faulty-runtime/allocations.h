// Device memory is host memory that is on the books.
#pragma once

#include <cstddef>

namespace faulty {

// Numbered as in hipMemoryType.
enum class Place { kPageable, kPinned, kDevice, kManaged };

// Needs the runtime's lock. Refuses a range that starts in an allocation and ends outside it.
Place place_of(const void* address, std::size_t size);

}  // namespace faulty
