// Memory that has no address until it is mapped: what a virtual-memory handle stands for.
#pragma once

#include <hsa/hsa_ext_amd.h>

#include <memory>

namespace simulated {

// The pages are a file's, so that every mapping of them sees the same bytes. They count against
// their owner until the last handle and the last mapping have gone.
class PhysicalMemory {
 public:
  struct Properties {
    size_t size;
    hsa_amd_memory_pool_t pool;
    hsa_amd_memory_type_t type;
  };

  // Gives a file for such pages, or -1. The properties follow the pages, for an importer to find.
  static int create_file(const Properties& properties);
  // Null for a handle that has been released.
  static std::shared_ptr<PhysicalMemory> of(hsa_amd_vmem_alloc_handle_t handle);
  // Gives the memory's handle, which then needs one more release.
  static hsa_amd_vmem_alloc_handle_t retain(const std::shared_ptr<PhysicalMemory>& memory);

  // Takes over the file, and a charge of its size.
  PhysicalMemory(int file, Properties properties);
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;
  ~PhysicalMemory();

  int file() const { return file_; }
  const Properties& properties() const { return properties_; }

 private:
  int file_;
  uint64_t handle_;
  Properties properties_;
};

}  // namespace simulated
