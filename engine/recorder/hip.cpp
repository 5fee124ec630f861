// Sees HIP's calls from a library that is preloaded.
#include "hip.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "host_functions.h"
#include "images.h"

namespace recorder {
namespace {

using Lookup = void*(void*, const char*);

thread_local int depth = 0;

Lookup* real_dlsym() {
  static Lookup* const found = [] {
    void* address = nullptr;
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"}) {
      if (address == nullptr) address = dlvsym(RTLD_NEXT, "dlsym", version);
    }
    return reinterpret_cast<Lookup*>(address);
  }();
  return found;
}

// Python opens HIP privately, where `RTLD_NEXT` does not look.
void* privately_opened_hip() {
  std::string path;
  const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
    if (std::strstr(library->dlpi_name, "libamdhip64") == nullptr) return 0;
    *static_cast<std::string*>(found) = library->dlpi_name;
    return 1;
  };
  if (dl_iterate_phdr(visit, &path) == 0) return nullptr;
  return dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

class Functions {
 public:
  Functions() : real_(kFunctionCount), is_named_(kFunctionCount) {
    for (unsigned index = 0; index < kFunctionCount; ++index) {
      indices_.emplace(kFunctions[index].symbol, index);
    }
  }

  // Zero if no HIP has it.
  Word real(unsigned index) {
    if (const Word known = real_[index]) return known;
    void* found = real_dlsym()(RTLD_NEXT, kFunctions[index].symbol);
    if (void* const hip = found == nullptr ? privately_opened_hip() : nullptr) {
      found = real_dlsym()(hip, kFunctions[index].symbol);
    }
    return real_[index] = word_of(found);
  }

  // What the application gets, where `dlsym` has found that address under that name.
  Word wrapped(const char* name, Word address) {
    const auto known = indices_.find(name);
    if (address == 0 || known == indices_.end()) return address;
    const unsigned index = known->second;
    if (address == kWrappers[index]) return real(index) == 0 ? 0 : address;
    Word earlier = 0;
    real_[index].compare_exchange_strong(earlier, address);
    // A second HIP in the process is left alone.
    return earlier == 0 || earlier == address ? kWrappers[index] : address;
  }

  // Notes which HIP this is, and the name of a function that has no description.
  void introduce(const Function& function) {
    const unsigned index = &function - kFunctions;
    if (is_named_[index].load(std::memory_order_relaxed) || is_named_[index].exchange(true)) return;
    if (function.number >= kFirstUnknownNumber)
      add_note(Tag::kName, function.number, function.symbol);
    Dl_info library;
    if (!has_library_.exchange(true) && dladdr(pointer_at<void>(real(index)), &library) != 0) {
      add_note(Tag::kLibrary, 0, library.dli_fname);
    }
  }

 private:
  std::unordered_map<std::string_view, unsigned> indices_;
  std::vector<std::atomic<Word>> real_;
  std::vector<std::atomic<bool>> is_named_;
  std::atomic<bool> has_library_ = false;
};

// A registered binary is stored only once it is used, since a library may have thousands.
struct Code {
  Word wrapper = 0;
  std::optional<Stored> stored;
};

struct Symbol {
  std::shared_ptr<Code> code;
  std::string name;
  Word size = 0;  // Of a variable.
  bool is_noted = false;
};

class Symbols {
 public:
  void add_code(Word handle, Code code) {
    const std::lock_guard lock(mutex_);
    codes_[handle] = std::make_shared<Code>(code);
  }

  void add(Word handle, Word owner, Word name, Word size) {
    const std::lock_guard lock(mutex_);
    symbols_[handle] = {codes_[owner], pointer_at<const char>(name), size};
  }

  void alias(Word handle, Word original) {
    const std::lock_guard lock(mutex_);
    const Symbol symbol = symbols_[original];
    symbols_[handle] = {symbol.code, symbol.name};
  }

  // Stores its code, and notes that. Each symbol is given only once, unless it `is_needed_again`.
  std::optional<Symbol> use(Word handle, bool is_needed_again) {
    const std::lock_guard lock(mutex_);
    const auto found = symbols_.find(handle);
    if (found == symbols_.end() || !found->second.code) return {};
    Symbol& symbol = found->second;
    if (std::exchange(symbol.is_noted, true) && !is_needed_again) return {};
    Code& code = *symbol.code;
    if (code.wrapper != 0) code.stored = store_image(std::exchange(code.wrapper, 0));
    if (code.stored) add_note(Tag::kCode, handle, *code.stored);
    return symbol;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Word, std::shared_ptr<Code>> codes_;
  std::unordered_map<Word, Symbol> symbols_;
};

void note_registration(const Function& function, const Word* words, Word result) {
  const auto word = [&](int role) { return words[function.roles[role]]; };
  if (function.role == Role::kRegisterBinary) {
    the<Symbols>().add_code(result, {word(0), {}});
  } else {
    const Word size = function.role == Role::kRegisterVariable ? word(3) : 0;
    the<Symbols>().add(word(1), word(0), word(2), size);
  }
}

bool is_registration(const Function& function) { return function.role >= Role::kRegisterBinary; }

}  // namespace

Word real_function(unsigned index) {
  const Word real = the<Functions>().real(index);
  if (real != 0) return real;
  std::fprintf(stderr, "scenario-runner: no HIP in this process has %s\n",
               kFunctions[index].symbol);
  std::abort();
}

Visit::Visit(const Function& function, Word* passed) : function_(function) {
  for (unsigned position = 0; position < function.parameter_count; ++position) {
    const Parameter& parameter = function.parameters[position];
    const bool is_narrow = !parameter.is_struct && parameter.size < sizeof(Word);
    words_[position] =
        passed[position] & (is_narrow ? (Word{1} << 8 * parameter.size) - 1 : ~Word{0});
  }
  is_recorded_ = depth++ == 0 && !is_registration(function) && call_.begin(function, words_);
  if (is_recorded_) {
    the<Functions>().introduce(function);
    time_host_function(function, passed, call_.clock());
  }
}

Visit::~Visit() { --depth; }

Word Visit::end(Word result) {
  if (is_recorded_) call_.end(result);
  if (is_registration(function_)) note_registration(function_, words_, result);
  return result;
}

Sizes vendor::describe_kernel(const Function& /*function*/, Word kernel) {
  const std::optional<Symbol> symbol = the<Symbols>().use(kernel, true);
  if (!symbol) return nullptr;
  add_note(Tag::kKernel, kernel, symbol->name);
  const std::optional<Stored> code = symbol->code->stored;
  auto sizes = code ? ask_for_parameters(*code, symbol->name) : std::nullopt;
  return sizes ? keep_sizes(*sizes) : nullptr;
}

void vendor::describe_variable(Word symbol) {
  if (const std::optional<Symbol> variable = the<Symbols>().use(symbol, false)) {
    note_variable(symbol, variable->name.c_str(), variable->size);
  }
}

void vendor::learn(const Function& function, const Word* words, std::optional<Stored> image) {
  if (function.role != Role::kLoadCode && function.role != Role::kFindKernel) return;
  const Word output = *pointer_at<const Word>(words[function.roles[0]]);
  if (function.role == Role::kLoadCode) {
    the<Symbols>().add_code(output, {0, image});
  } else if (function.roles[2] == kNone) {
    the<Symbols>().alias(output, words[function.roles[1]]);
  } else {
    the<Symbols>().add(output, words[function.roles[1]], words[function.roles[2]], 0);
  }
}

}  // namespace recorder

// The real one answers by its caller's address, so for any other name this must end in a tail call.
extern "C" void* dlsym(void* handle, const char* name) noexcept {
  using namespace recorder;
  if (handle == RTLD_NEXT || std::strstr(name, "hip") == nullptr) return real_dlsym()(handle, name);
  return pointer_at<void>(the<Functions>().wrapped(name, word_of(real_dlsym()(handle, name))));
}
