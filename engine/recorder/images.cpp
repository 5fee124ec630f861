#include "images.h"

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>

namespace recorder {
namespace {

constexpr std::uint32_t kHipWrapper = 0x48495046;
constexpr std::uint32_t kCudaWrapper = 0x466243b1;
constexpr std::uint32_t kCudaContainer = 0xba55ed50;
constexpr std::string_view kBundle = "__CLANG_OFFLOAD_BUNDLE__";

template <class Type>
Type field_at(const char* start, Word offset) {
  Type value;
  std::memcpy(&value, start + offset, sizeof value);
  return value;
}

bool starts_with(const char* image, std::string_view magic) {
  return std::strncmp(image, magic.data(), magic.size()) == 0;
}

Word size_of_elf(const char* image) {
  const auto file = field_at<Elf64_Ehdr>(image, 0);
  Word size = std::max(file.e_shoff + Word{file.e_shnum} * file.e_shentsize,
                       file.e_phoff + Word{file.e_phnum} * file.e_phentsize);
  for (Word index = 0; index < file.e_shnum; ++index) {
    const auto section = field_at<Elf64_Shdr>(image, file.e_shoff + index * file.e_shentsize);
    // NVIDIA's own types of section may have a size and no bytes.
    if (section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOPROC) {
      size = std::max(size, section.sh_offset + section.sh_size);
    }
  }
  return size;
}

// Clang's bundle lists each entry's offset, its size, and the size of the name that follows.
Word size_of_bundle(const char* image) {
  Word position = kBundle.size() + sizeof(Word);
  Word size = 0;
  for (auto entries = field_at<Word>(image, kBundle.size()); entries > 0; --entries) {
    size = std::max(size, field_at<Word>(image, position) + field_at<Word>(image, position + 8));
    position += 24 + field_at<Word>(image, position + 16);
  }
  return std::max(size, position);
}

// The first version does not state its size.
Word size_of_compressed_bundle(const char* image) {
  const auto version = field_at<std::uint16_t>(image, 4);
  if (version < 2) return 0;
  return version == 2 ? field_at<std::uint32_t>(image, 8) : field_at<Word>(image, 8);
}

Word size_of_image(const char* image) {
  if (starts_with(image, ELFMAG)) return size_of_elf(image);
  if (starts_with(image, kBundle)) return size_of_bundle(image);
  if (starts_with(image, "CCOB")) return size_of_compressed_bundle(image);
  if (field_at<std::uint32_t>(image, 0) == kCudaContainer) {
    return field_at<std::uint16_t>(image, 6) + field_at<Word>(image, 8);
  }
  return std::strlen(image);  // PTX
}

}  // namespace

std::optional<Stored> store_image(Word address) {
  const auto* image = pointer_at<const char>(address);
  const auto magic = field_at<std::uint32_t>(image, 0);
  if (magic == kHipWrapper || magic == kCudaWrapper) image = field_at<const char*>(image, 8);
  return store(word_of(image), size_of_image(image));
}

std::optional<Stored> store_image_file(const char* path) {
  std::FILE* const file = std::fopen(path, "rbe");
  if (file == nullptr) return {};
  std::string contents;
  char block[4096];
  while (const std::size_t size = std::fread(block, 1, sizeof block, file)) {
    contents.append(block, size);
  }
  std::fclose(file);
  return store(word_of(contents.data()), contents.size());
}

}  // namespace recorder
