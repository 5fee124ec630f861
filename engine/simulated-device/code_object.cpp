// Walks a code object's dynamic symbol table. Relocations are not applied.
#include "code_object.h"

#include <elf.h>

#include <cstring>
#include <stdexcept>

namespace simulated {
namespace {

constexpr std::string_view kDescriptorSuffix = ".kd";

// Every read goes through here, and throws `std::out_of_range` past the end.
std::string_view slice(std::string_view bytes, size_t offset, size_t size) {
  const std::string_view part = bytes.substr(offset, size);
  if (part.size() != size) throw std::out_of_range("truncated code object");
  return part;
}

template <class Record>
Record record_at(std::string_view table, size_t index) {
  Record record;
  std::memcpy(&record, slice(table, index * sizeof record, sizeof record).data(), sizeof record);
  return record;
}

class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes)
      : bytes_(bytes), header_(record_at<Elf64_Ehdr>(bytes, 0)) {}

  bool is_for_amd_gpu() const {
    return std::memcmp(header_.e_ident, ELFMAG, SELFMAG) == 0 && header_.e_machine == EM_AMDGPU;
  }

  std::vector<Symbol> symbols() const {
    std::vector<Symbol> symbols;
    for (size_t index = 0; index < header_.e_shnum; ++index) {
      const Elf64_Shdr table = section(index);
      if (table.sh_type != SHT_DYNSYM) continue;
      const std::string_view names = contents(section(table.sh_link));
      for (size_t row = 0; row < table.sh_size / sizeof(Elf64_Sym); ++row) {
        const auto entry = record_at<Elf64_Sym>(contents(table), row);
        if (ELF64_ST_TYPE(entry.st_info) == STT_OBJECT && entry.st_shndx != SHN_UNDEF) {
          symbols.push_back(load(entry, names));
        }
      }
    }
    return symbols;
  }

 private:
  Elf64_Shdr section(size_t index) const {
    return record_at<Elf64_Shdr>(bytes_.substr(header_.e_shoff), index);
  }

  std::string_view contents(const Elf64_Shdr& section) const {
    return slice(bytes_, section.sh_offset, section.sh_size);
  }

  bool is_relocated(const Elf64_Sym& entry) const {
    for (size_t index = 0; index < header_.e_shnum; ++index) {
      const Elf64_Shdr table = section(index);
      if (table.sh_type != SHT_RELA || (table.sh_flags & SHF_ALLOC) == 0) continue;
      for (size_t row = 0; row < table.sh_size / sizeof(Elf64_Rela); ++row) {
        const auto relocation = record_at<Elf64_Rela>(contents(table), row);
        if (relocation.r_offset - entry.st_value < entry.st_size) return true;
      }
    }
    return false;
  }

  Symbol load(const Elf64_Sym& entry, std::string_view names) const {
    const std::string_view tail = names.substr(entry.st_name);
    const std::string name(tail.substr(0, tail.find('\0')));
    const size_t suffix = name.rfind('.');
    if (suffix != std::string::npos && name.substr(suffix) == kDescriptorSuffix) {
      return {name, name.substr(0, suffix), {}};
    }
    const Elf64_Shdr home = section(entry.st_shndx);
    if (home.sh_type == SHT_NOBITS) return {name, "", std::vector<char>(entry.st_size)};
    const auto initial = slice(contents(home), entry.st_value - home.sh_addr, entry.st_size);
    return {name, "", {initial.begin(), initial.end()}, is_relocated(entry)};
  }

  std::string_view bytes_;
  Elf64_Ehdr header_;
};

}  // namespace

std::optional<std::vector<Symbol>> read_symbols(std::string_view file) {
  try {
    const ElfFile elf(file);
    if (!elf.is_for_amd_gpu()) return std::nullopt;
    return elf.symbols();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace simulated
