// The other HSA functions that HIP imports. Each says its name and fails.
#include "support.h"

// The label sets the symbol's name, so that no function needs its real parameters spelled out.
#define UNSUPPORTED(name)                                  \
  extern "C" hsa_status_t unsupported_##name() asm(#name); \
  hsa_status_t unsupported_##name() {                      \
    simulated::say("unsupported function " #name);         \
    return HSA_STATUS_ERROR;                               \
  }

UNSUPPORTED(hsa_agent_extension_supported)
UNSUPPORTED(hsa_amd_ais_file_read)
UNSUPPORTED(hsa_amd_ais_file_write)
UNSUPPORTED(hsa_amd_coherency_set_type)
UNSUPPORTED(hsa_amd_enable_logging)
UNSUPPORTED(hsa_amd_image_create)
UNSUPPORTED(hsa_amd_interop_map_buffer)
UNSUPPORTED(hsa_amd_interop_unmap_buffer)
UNSUPPORTED(hsa_executable_agent_global_variable_define)
UNSUPPORTED(hsa_ext_image_export)
UNSUPPORTED(hsa_ext_image_import)
UNSUPPORTED(hsa_memory_deregister)
UNSUPPORTED(hsa_memory_register)
UNSUPPORTED(hsa_system_extension_supported)
