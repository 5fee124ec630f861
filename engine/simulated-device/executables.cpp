// Executables: what HIP loads a module into, and asks for its kernels and variables.
#include <list>
#include <optional>

#include "code_object.h"
#include "dispatch.h"
#include "queues.h"
#include "support.h"

namespace simulated {
namespace {

struct LoadedSymbol : Symbol {
  LoadedSymbol(Symbol symbol, const std::shared_ptr<const Module>& module)
      : Symbol(std::move(symbol)), module(module) {
    if (!kernel.empty()) object.emplace(std::make_shared<Kernel>(kernel, module));
  }

  // A variable is the host code's own, so that kernels see what is copied to it.
  const void* address() const {
    const void* const shared_with_kernels =
        module ? attachment()->executor.variable(module.get(), name.c_str(), value.size())
               : nullptr;
    if (shared_with_kernels != nullptr) return shared_with_kernels;
    // Not on loading, since hipRTC adds such variables and nothing reads them.
    if (lacks_address) say("unsupported address in the initial value of '" + name + "'");
    return value.data();
  }

  std::shared_ptr<const Module> module;
  std::optional<KernelObject> object;
};

// A list, because a symbol's handle is its address.
using Executable = std::list<LoadedSymbol>;

std::shared_ptr<const Module> load_host_code(std::string_view code_object) {
  if (attachment() == nullptr) return nullptr;
  const Executor& executor = attachment()->executor;
  return {executor.load(code_object.data(), code_object.size()), executor.unload};
}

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

// Queued launches outlive their module, as they do on a GPU until its memory is used again.
hsa_status_t hsa_executable_destroy(hsa_executable_t executable) {
  keep_for_queued_packets(std::shared_ptr<Executable>(&symbols_of(executable)));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(
    hsa_executable_t executable, hsa_agent_t /*agent*/, hsa_code_object_reader_t code_object_reader,
    const char* /*options*/, hsa_loaded_code_object_t* /*loaded_code_object*/) {
  const auto code_object = *from_handle<std::string_view>(code_object_reader.handle);
  auto symbols = read_symbols(code_object);
  if (!symbols) return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  const auto module = load_host_code(code_object);
  for (Symbol& symbol : *symbols) symbols_of(executable).emplace_back(std::move(symbol), module);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t /*executable*/, const char* /*options*/) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char* symbol_name,
                                               const hsa_agent_t* /*agent*/,
                                               hsa_executable_symbol_t* symbol) {
  for (const LoadedSymbol& candidate : symbols_of(executable)) {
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
  for (const LoadedSymbol& symbol : symbols_of(executable)) {
    const hsa_status_t status = callback(executable, {to_handle(&symbol)}, data);
    if (status != HSA_STATUS_SUCCESS) return status;
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t executable_symbol,
                                            hsa_executable_symbol_info_t attribute, void* value) {
  const LoadedSymbol& symbol = *from_handle<LoadedSymbol>(executable_symbol.handle);
  switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
      return answer<uint32_t>(
          value, symbol.kernel.empty() ? HSA_SYMBOL_KIND_VARIABLE : HSA_SYMBOL_KIND_KERNEL);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
      return answer<uint64_t>(value, symbol.object ? symbol.object->handle() : 0);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST:
      return answer<bool>(value, false);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
      return answer<uint32_t>(value, symbol.value.size());
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
      return answer<uint64_t>(value, to_handle(symbol.address()));
    default:
      return unknown_attribute("symbol", attribute);
  }
}

}  // extern "C"
}  // namespace simulated
