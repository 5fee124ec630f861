// What the recorder knows of each function. `record/recorder/table.rs` writes the tables from the
// description.
#pragma once

#include <cstddef>
#include <cstdint>

namespace recorder {

using Word = std::uint64_t;

constexpr std::size_t kMostArguments = 16;
// In place of a parameter's position, or of an offset.
constexpr int kNone = -1;

// A run of `kLinks`.
struct Links {
  unsigned first;
  unsigned count;
};

// What lies behind a pointer.
enum class Follow : std::uint8_t {
  kValue,
  kList,         // Its count is at `other`.
  kWrittenList,  // The address of its count is at `other`.
  kText,
  kImage,
  kImagePath,
  kKernel,
  kVariable,
  kArguments,  // Their kernel is at `other`.
  kExtra,      // The same.
};

// A pointer in a struct. A call's arguments count as a struct of words.
struct Link {
  Follow follow;
  int at;
  unsigned size;  // Of one value.
  Links inner;    // The pointers in each value.
  int other;
  unsigned count_size;
  // In a union, it is there only if the `int` at this offset has the value `when`.
  int when_at;
  int when;
};

// An argument, or else a fixed number.
struct Quantity {
  int position;
  Word fixed;

  Word of(const Word* words) const { return position == kNone ? fixed : words[position]; }
};

// Rows of bytes behind an argument.
struct Extent {
  int address;
  Quantity count;
  Word element;
  Quantity height;
  Quantity pitch;
};

// The comments say which arguments `Function::roles` names.
enum class Role : std::uint8_t {
  kOther,
  kAllocateOnDevice,  // The output, and the size. With a height, the size is an output too.
  kAllocatePinned,    // The same.
  kPin,               // The address, and the size.
  kFree,              // The address.
  kCopyLater,         // None. Its copy may still be under way when it returns.
  kSetDevice,         // The device.
  kRecord,            // The event.
  kFinishStream,      // None. Success says that the work is over.
  kFinishEvent,       // The event.
  kFinishDevice,
  kBeginCapture,
  kEndCapture,
  kCallHost,  // The function, and its data.
  kCallBack,  // The same, for the older kind.
  kLoadCode,  // The output.
  // The output, the module or the kernel that it comes from, and any name.
  kFindKernel,
  // A compiler's hooks, which are noted in memory and are no part of the recording.
  kRegisterBinary,    // The wrapper.
  kRegisterKernel,    // The binary, the host stub, and the name.
  kRegisterVariable,  // The binary, the symbol, the name, and the size.
};

struct Parameter {
  unsigned offset;  // In a C struct of all the parameters.
  unsigned size;
  bool is_struct;
};

struct Function {
  const char* symbol;
  // Its index among the described functions. Any other has a higher number, and only a name.
  unsigned number;
  Role role;
  int roles[4];
  int stream;
  bool is_per_thread;
  Links inputs;
  Links outputs;
  Extent read;
  Extent written;
  unsigned parameter_count;
  Parameter parameters[kMostArguments];

  bool calls_host() const { return role == Role::kCallHost || role == Role::kCallBack; }
};

// NOLINTBEGIN(bugprone-dynamic-static-initializers): they are constants.
extern const Link kLinks[];
extern const Function kFunctions[];
extern const unsigned kFunctionCount;
extern const unsigned kFirstUnknownNumber;
// NOLINTEND(bugprone-dynamic-static-initializers)

// The application calls in before this library's constructors have run, and after its destructors.
template <class Type>
Type& the() {
  static Type& only = *new Type();
  return only;
}

template <class Type>
Type* pointer_at(Word address) {
  return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline Word word_of(const void* pointer) { return reinterpret_cast<Word>(pointer); }

}  // namespace recorder
