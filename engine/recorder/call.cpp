#include "call.h"

#include <cstring>

#include "host_functions.h"
#include "images.h"
#include "transfers.h"

namespace recorder {
namespace {

Word number_at(const char* values, int offset, unsigned size = sizeof(Word)) {
  Word number = 0;
  std::memcpy(&number, values + offset, size);
  return number;
}

bool is_present(const Link& link, const char* values) {
  return link.when_at == kNone ||
         static_cast<int>(number_at(values, link.when_at, sizeof(int))) == link.when;
}

// Both vendors have these keys, each followed by an address. Any other key ends the list.
void add_packed_arguments(const Word* extra) {
  constexpr Word kBlock = 1;
  constexpr Word kSize = 2;
  Word block = 0;
  Word size = 0;
  for (; extra[0] == kBlock || extra[0] == kSize; extra += 2) {
    if (extra[0] == kBlock) block = extra[1];
    if (extra[0] == kSize && extra[1] != 0) size = *pointer_at<const Word>(extra[1]);
  }
  if (block != 0) add_piece(Tag::kArgument, block, size);
}

// NOLINTNEXTLINE(misc-no-recursion): structs nest.
Word kernel_in(Links links, const char* values) {
  for (const Link* link = kLinks + links.first; link < kLinks + links.first + links.count; ++link) {
    if (!is_present(*link, values)) continue;
    if (link->follow == Follow::kArguments) return number_at(values, link->other);
    const Word address = number_at(values, link->at);
    if (link->follow != Follow::kValue || address == 0) continue;
    if (const Word kernel = kernel_in(link->inner, pointer_at<const char>(address))) return kernel;
  }
  return 0;
}

}  // namespace

bool Call::begin(const Function& function, const Word* words) {
  record_ = is_recording() ? begin_call(function, words, is_in_host_function()) : nullptr;
  if (record_ == nullptr) return false;
  function_ = &function;
  words_ = words;
  image_.reset();
  unread_.reset();
  follow(function.inputs, reinterpret_cast<const char*>(words), Tag::kInput);
  before_transfer(function, words);
  return true;
}

void Call::end(Word result) {
  if (function_->role == Role::kEndCapture) note_end_of_capture();
  if (static_cast<int>(result) == 0) {
    follow(function_->outputs, reinterpret_cast<const char*>(words_), Tag::kOutput);
    after_transfer(*function_, words_);
    if (function_->role == Role::kFindKernel) {
      forget_sizes(*pointer_at<const Word>(words_[function_->roles[0]]));
    }
    vendor::learn(*function_, words_, image_);
  }
  end_call(*record_, result);
}

// An empty piece comes first, to say that the arguments are known even if there are none.
void Call::read_arguments(Sizes sizes) {
  if (!unread_ || sizes == nullptr) return;
  const auto* addresses = pointer_at<const Word>(unread_->addresses);
  add_piece(Tag::kInput, unread_->addresses, 0);
  for (std::size_t index = 0; addresses != nullptr && index < sizes->size(); ++index) {
    if (addresses[index] != 0) add_piece(Tag::kArgument, addresses[index], (*sizes)[index]);
  }
  unread_.reset();
}

// NOLINTBEGIN(misc-no-recursion): structs nest.
void Call::follow(Links links, const char* values, Tag tag) {
  for (unsigned index = links.first; index < links.first + links.count; ++index) {
    if (is_present(kLinks[index], values)) follow(kLinks[index], values, tag);
  }
}

void Call::follow(const Link& link, const char* values, Tag tag) {
  const Word address = number_at(values, link.at);
  const Word other = link.other == kNone ? 0 : number_at(values, link.other, link.count_size);
  if (link.follow == Follow::kArguments && other != 0) {
    unread_ = {other, address};
    return read_arguments(parameter_sizes(*function_, other));
  }
  if (address == 0) return;
  const auto* text = pointer_at<const char>(address);
  switch (link.follow) {
    case Follow::kValue:
      return add_values(link, address, 1, tag);
    case Follow::kList:
      return add_values(link, address, other, tag);
    case Follow::kWrittenList:
      return add_values(link, address, other == 0 ? 0 : *pointer_at<const Word>(other), tag);
    case Follow::kText:
      add_piece(tag, address, std::strlen(text));
      return;
    case Follow::kImage:
    case Follow::kImagePath:
      image_ = link.follow == Follow::kImage ? store_image(address) : store_image_file(text);
      if (image_) add_piece(Tag::kImage, address, *image_);
      return;
    case Follow::kKernel:
      parameter_sizes(*function_, address);
      return;
    case Follow::kVariable:
      return vendor::describe_variable(address);
    case Follow::kExtra:
      add_piece(Tag::kInput, address, 0);
      return add_packed_arguments(pointer_at<const Word>(address));
    case Follow::kArguments:
      return;
  }
}

void Call::add_values(const Link& link, Word address, Word count, Tag tag) {
  Word size = 0;
  if (__builtin_mul_overflow(count, link.size, &size) || !add_piece(tag, address, size)) return;
  for (Word index = 0; link.inner.count > 0 && index < count; ++index) {
    follow(link.inner, pointer_at<const char>(address + index * link.size), tag);
  }
}
// NOLINTEND(misc-no-recursion)

Word launched_kernel(const Function& function, const Word* words) {
  return kernel_in(function.inputs, reinterpret_cast<const char*>(words));
}

}  // namespace recorder
