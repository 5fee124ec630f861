// Starts the simulated device, and answers questions about the system.
#include "system.h"

#include <hsa/hsa_ext_amd.h>
#include <pthread.h>

#include "attachment.h"
#include "scheduler.h"
#include "settings.h"

namespace simulated {
namespace {

bool forked = false;

void start_once() {
  settings();  // Reports a bad setting now.
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  the<DeviceThread>().start("simulated-gpu");
  the<HandlerThread>().start("simulated-event");
  if (attachment() != nullptr) attachment()->started();
}

}  // namespace

bool forked_after_init() { return forked; }

extern "C" {

hsa_status_t hsa_init() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_once);
  return HSA_STATUS_SUCCESS;
}

// The threads sleep until the process ends.
hsa_status_t hsa_shut_down() { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_status_string(hsa_status_t status, const char** status_string) {
  switch (status) {
    case HSA_STATUS_SUCCESS:
      *status_string = "success";
      break;
    case HSA_STATUS_ERROR_EXCEPTION:
      *status_string = "HSA_STATUS_ERROR_EXCEPTION: a kernel trapped";
      break;
    default:
      *status_string = "refused by the simulated device";
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* value) {
  switch (attribute) {
    case HSA_SYSTEM_INFO_TIMESTAMP:
      return answer<uint64_t>(value, timestamp());
    case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY:
      return answer<uint64_t>(value, std::nano::den);
    case HSA_AMD_SYSTEM_INFO_DMABUF_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED:
      return answer<bool>(value, true);
    case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
      return answer<bool>(value, false);
    default:
      return unknown_attribute("system", attribute);
  }
}

// HIP asks for the loader extension, and works without it.
hsa_status_t hsa_system_get_major_extension_table(uint16_t /*extension*/,
                                                  uint16_t /*version_major*/,
                                                  size_t /*table_length*/, void* /*table*/) {
  return HSA_STATUS_ERROR;
}

// For memory faults, which never happen here.
hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t /*callback*/,
                                                   void* /*data*/) {
  return HSA_STATUS_SUCCESS;
}

}  // extern "C"
}  // namespace simulated
