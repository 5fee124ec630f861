// What the rest of the device asks about reserved addresses.
#pragma once

#include <hsa/hsa_ext_amd.h>

namespace simulated {

// Whether the address is reserved for mappings, and so is no ordinary memory of the host.
bool is_reserved_for_gpus(const void* address);

// Leaves `info` as it is unless the address is mapped.
void describe_mapping(const void* address, hsa_amd_pointer_info_t& info);

}  // namespace simulated
