// Executables: what HIP loads a module into, and asks for its kernels and variables.
#include <list>

#include "code_object.h"
#include "dispatch.h"
#include "support.h"

namespace simulated {
namespace {

// A list, because a symbol's handle is its address.
using Executable = std::list<Symbol>;

Executable& symbols_of(hsa_executable_t executable) {
  return *from_handle<Executable>(executable.handle);
}

}  // namespace

extern "C" {

// HSA has the caller keep the bytes alive for as long as the reader.
hsa_status_t hsa_code_object_reader_create_from_memory(
    const void* code_object, size_t size, hsa_code_object_reader_t* code_object_reader) {
  code_object_reader->handle =
      to_handle(new std::string_view(static_cast<const char*>(code_object), size));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t code_object_reader) {
  delete from_handle<std::string_view>(code_object_reader.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t /*profile*/,
                                       hsa_default_float_rounding_mode_t /*rounding_mode*/,
                                       const char* /*options*/, hsa_executable_t* executable) {
  executable->handle = to_handle(new Executable);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t executable) {
  delete from_handle<Executable>(executable.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(
    hsa_executable_t executable, hsa_agent_t /*agent*/, hsa_code_object_reader_t code_object_reader,
    const char* /*options*/, hsa_loaded_code_object_t* /*loaded_code_object*/) {
  auto symbols = read_symbols(*from_handle<std::string_view>(code_object_reader.handle));
  if (!symbols) return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  for (Symbol& symbol : *symbols) symbols_of(executable).push_back(std::move(symbol));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t /*executable*/, const char* /*options*/) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char* symbol_name,
                                               const hsa_agent_t* /*agent*/,
                                               hsa_executable_symbol_t* symbol) {
  for (const Symbol& candidate : symbols_of(executable)) {
    if (candidate.name == symbol_name) {
      symbol->handle = to_handle(&candidate);
      return HSA_STATUS_SUCCESS;
    }
  }
  return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_iterate_symbols(
    hsa_executable_t executable,
    hsa_status_t (*callback)(hsa_executable_t, hsa_executable_symbol_t, void*), void* data) {
  for (const Symbol& symbol : symbols_of(executable)) {
    const hsa_status_t status = callback(executable, {to_handle(&symbol)}, data);
    if (status != HSA_STATUS_SUCCESS) return status;
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t executable_symbol,
                                            hsa_executable_symbol_info_t attribute, void* value) {
  const Symbol& symbol = *from_handle<Symbol>(executable_symbol.handle);
  switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
      return answer<uint32_t>(
          value, symbol.kernel.empty() ? HSA_SYMBOL_KIND_VARIABLE : HSA_SYMBOL_KIND_KERNEL);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
      return answer<uint64_t>(value, to_handle(&KernelObject::named(symbol.kernel)));
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST:
      return answer<bool>(value, false);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
      return answer<uint32_t>(value, symbol.value.size());
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
      // Not on loading, since hipRTC adds such variables and nothing reads them.
      if (symbol.lacks_address) {
        say("unsupported address in the initial value of '" + symbol.name + "'");
      }
      return answer<uint64_t>(value, to_handle(symbol.value.data()));
    default:
      return unknown_attribute("symbol", attribute);
  }
}

}  // extern "C"
}  // namespace simulated
