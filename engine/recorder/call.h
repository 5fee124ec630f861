// Notes one call of the application's, with all that its arguments point at.
#pragma once

#include <optional>

#include "kernels.h"
#include "trace.h"

namespace recorder {

// A launch's arguments, which cannot be read without the sizes of its kernel's parameters.
struct KernelArguments {
  Word kernel;
  Word addresses;
};

class Call {
 public:
  // Gives false if the call is not recorded. The words must last until `end`.
  bool begin(const Function& function, const Word* words);
  void end(Word result);

  Word clock() const { return record_->begin; }

  // Those whose kernel the vendor could not describe when the call began.
  const std::optional<KernelArguments>& unread_arguments() const { return unread_; }
  void read_arguments(Sizes sizes);

 private:
  void follow(Links links, const char* values, Tag tag);
  void follow(const Link& link, const char* values, Tag tag);
  void add_values(const Link& link, Word address, Word count, Tag tag);

  const Function* function_ = nullptr;
  const Word* words_ = nullptr;
  CallRecord* record_ = nullptr;
  std::optional<Stored> image_;
  std::optional<KernelArguments> unread_;
};

// The kernel that a call has arguments for, or zero.
Word launched_kernel(const Function& function, const Word* words);

}  // namespace recorder
