// Sees CUDA's calls through CUPTI, from a library that the driver loads as it starts.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>

#include "call.h"
#include "cupti.h"
#include "host_functions.h"

namespace recorder {
namespace {

constexpr std::uint32_t kMostCallbacks = 4096;

// What a thread is in the middle of. The runtime calls the driver, and those calls are nested.
struct Visit {
  int depth;
  bool is_asking;            // The recorder's own calls are not noted.
  const Function* function;  // Of the outermost call, if that is recorded.
  Word words[kMostArguments];
  Word variable;  // A symbol that the driver has yet to look up.
  Call call;

  // Most calls have nothing to learn from those that are nested in them.
  bool needs_the_driver() const {
    return function != nullptr &&
           (call.unread_arguments() || variable != 0 || function->calls_host());
  }
};

// The loader has little room for the thread-local variables of a library that comes late.
Visit& own_visit() {
  thread_local Visit* own = nullptr;
  if (own == nullptr) own = new Visit();
  return *own;
}

bool is_drivers(const Function& function) { return std::strncmp(function.symbol, "cuda", 4) != 0; }

// By the number that CUPTI has for each.
class Callbacks {
 public:
  const Function& function(cupti::Domain domain, std::uint32_t id, const char* name) {
    const unsigned index = (domain == cupti::kDriver ? 0 : kMostCallbacks) + id;
    if (const Function* known = known_[index]) return *known;
    const std::lock_guard lock(mutex_);
    for (const Function* it = kFunctions; it < kFunctions + kFunctionCount; ++it) {
      if (std::strcmp(it->symbol, name) == 0) return *(known_[index] = it);
    }
    auto* unknown = new Function(kFunctions[kFunctionCount]);
    unknown->symbol = name;
    unknown->number = kFirstUnknownNumber + index;
    add_note(Tag::kName, unknown->number, name);
    return *(known_[index] = unknown);
  }

 private:
  std::mutex mutex_;
  std::atomic<const Function*> known_[2 * kMostCallbacks] = {};
};

void read_words(const Function& function, const char* parameters, Word* words) {
  for (unsigned position = 0; position < function.parameter_count; ++position) {
    const Parameter& parameter = function.parameters[position];
    words[position] = parameter.is_struct ? word_of(parameters + parameter.offset) : 0;
    if (!parameter.is_struct)
      std::memcpy(&words[position], parameters + parameter.offset, parameter.size);
  }
}

template <class Type>
Type* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return reinterpret_cast<Type*>(dlsym(driver, name));
}

// A handle is a function's or a kernel's, and each kind has questions of its own.
Sizes ask_the_driver(Word handle, Word noted_as) {
  using Name = int(const char**, Word);
  using Place = int(Word, std::size_t, std::size_t*, std::size_t*);
  for (const std::string prefix : {"cuFunc", "cuKernel"}) {
    auto* const name_of = driver_function<Name>((prefix + "GetName").c_str());
    auto* const place_of = driver_function<Place>((prefix + "GetParamInfo").c_str());
    const char* name = nullptr;
    if (name_of == nullptr || place_of == nullptr || name_of(&name, handle) != 0) continue;
    add_note(Tag::kKernel, noted_as, name);
    std::vector<unsigned> sizes;
    std::size_t offset = 0;
    std::size_t size = 0;
    while (place_of(handle, sizes.size(), &offset, &size) == 0) sizes.push_back(size);
    return keep_sizes(sizes);
  }
  return nullptr;
}

Sizes describe(Word handle, Word noted_as) {
  own_visit().is_asking = true;
  Sizes sizes = ask_the_driver(handle, noted_as);
  own_visit().is_asking = false;
  return sizes;
}

// The driver reads its arguments from CUPTI's struct, and the runtime does not.
void replace_host_function(const Function& function, Word* words, char* parameters) {
  if (!function.calls_host()) return;
  time_host_function(function, words, own_visit().call.clock());
  for (const int position : {function.roles[0], function.roles[1]}) {
    std::memcpy(parameters + function.parameters[position].offset, &words[position], sizeof(Word));
  }
}

void enter(Visit& visit, const Function& function, char* parameters) {
  if (visit.depth++ == 0) {
    read_words(function, parameters, visit.words);
    visit.variable = 0;
    visit.function = visit.call.begin(function, visit.words) ? &function : nullptr;
  }
  if (!visit.needs_the_driver() || !is_drivers(function)) return;
  const std::optional<KernelArguments> unread = visit.call.unread_arguments();
  if (!unread && !visit.function->calls_host()) return;
  // The driver's form of the older callback has no description, and the runtime's parameters.
  const bool is_callback = std::strstr(function.symbol, "StreamAddCallback") != nullptr;
  const Function& described = is_callback ? *visit.function : function;
  Word words[kMostArguments];
  read_words(described, parameters, words);
  replace_host_function(described, words, parameters);
  // Only the runtime knows a host stub. It shows the kernel when it hands that to the driver.
  if (const Word handle = unread && visit.depth > 1 ? launched_kernel(function, words) : 0) {
    Sizes sizes = describe(handle, unread->kernel);
    if (sizes != nullptr) remember_sizes(unread->kernel, sizes);
    visit.call.read_arguments(sizes);
  }
}

// The same goes for a variable's symbol.
void learn_variable(const Function& function, const void* parameters) {
  struct Lookup {
    const Word* address;
    const Word* size;
    Word owner;
    const char* name;
  };
  if (std::strstr(function.symbol, "GetGlobal") == nullptr) return;
  const auto* lookup = static_cast<const Lookup*>(parameters);
  note_variable(own_visit().variable, lookup->name, lookup->size == nullptr ? 0 : *lookup->size);
}

void leave(Visit& visit, const Function& function, const cupti::CallData& data) {
  // The call that has started the driver began before the recorder was there.
  if (visit.depth == 0) return;
  const bool is_outermost = --visit.depth == 0;
  if (visit.function == nullptr) return;
  const int status = data.result == nullptr ? 0 : *static_cast<const int*>(data.result);
  if (is_outermost) {
    visit.call.end(static_cast<unsigned>(status));
  } else if (visit.variable != 0 && status == 0) {
    learn_variable(function, data.parameters);
  }
}

void on_callback(void* /*own*/, cupti::Domain domain, std::uint32_t id, const void* data) {
  if (domain == cupti::kResource) {
    const cupti::Module& module = *static_cast<const cupti::ResourceData*>(data)->module;
    const auto cubin = is_recording() ? store(word_of(module.cubin), module.size) : std::nullopt;
    if (cubin) add_note(Tag::kLoadedCode, 0, *cubin);
    return;
  }
  Visit& visit = own_visit();
  if (visit.is_asking || id >= kMostCallbacks || (visit.depth == 0 && !is_recording())) return;
  const auto& call = *static_cast<const cupti::CallData*>(data);
  const bool is_nested = visit.depth > (call.site == cupti::kEnter ? 0 : 1);
  if (is_nested && !visit.needs_the_driver()) {
    visit.depth += call.site == cupti::kEnter ? 1 : -1;
    return;
  }
  const Function& function = the<Callbacks>().function(domain, id, call.function_name);
  if (call.site == cupti::kEnter) {
    enter(visit, function, static_cast<char*>(call.parameters));
  } else {
    leave(visit, function, call);
  }
}

// A process can have only one CUPTI, so one that the application has loaded comes first.
void* open_cupti(const char* path) {
  const char* const slash = std::strrchr(path, '/');
  void* const loaded = dlopen(slash == nullptr ? path : slash + 1, RTLD_LAZY | RTLD_NOLOAD);
  return loaded != nullptr ? loaded : dlopen(path, RTLD_LAZY);
}

const char* subscribe() {
  const char* const path = std::getenv("SCENARIO_RUNNER_CUPTI");
  void* const library = path == nullptr ? nullptr : open_cupti(path);
  if (library == nullptr) return "CUPTI cannot be opened";
  auto* const subscribe = reinterpret_cast<cupti::Subscribe*>(dlsym(library, "cuptiSubscribe"));
  auto* const enable = reinterpret_cast<cupti::EnableDomain*>(dlsym(library, "cuptiEnableDomain"));
  auto* const enable_one =
      reinterpret_cast<cupti::EnableCallback*>(dlsym(library, "cuptiEnableCallback"));
  void* subscriber = nullptr;
  if (subscribe(&subscriber, on_callback, nullptr) != 0) return "CUPTI is in use by another tool";
  const bool is_enabled = enable(1, subscriber, cupti::kDriver) == 0 &&
                          enable(1, subscriber, cupti::kRuntime) == 0 &&
                          enable_one(1, subscriber, cupti::kResource, cupti::kModuleLoaded) == 0;
  return is_enabled ? nullptr : "CUPTI refuses its callbacks";
}

}  // namespace

Sizes vendor::describe_kernel(const Function& function, Word kernel) {
  return is_drivers(function) ? describe(kernel, kernel) : nullptr;
}

void vendor::describe_variable(Word symbol) { own_visit().variable = symbol; }

// The driver answers for any kernel.
void vendor::learn(const Function& /*function*/, const Word* /*words*/,
                   std::optional<Stored> /*image*/) {}

}  // namespace recorder

extern "C" int InitializeInjection() {
  if (const char* const fault = recorder::subscribe()) {
    std::fprintf(stderr, "scenario-runner cannot record this process: %s\n", fault);
  }
  return 1;
}
