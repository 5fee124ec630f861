// What the generated wrappers of HIP's functions call.
#pragma once

#include <type_traits>
#include <utility>

#include "call.h"

namespace recorder {

// A struct that is passed by value. None has a float.
template <unsigned kSize>
struct Struct {
  std::uint32_t parts[kSize / sizeof(std::uint32_t)];
};

// The address of each function's wrapper.
extern const Word kWrappers[];  // NOLINT(bugprone-dynamic-static-initializers)

Word real_function(unsigned index);

// It lasts for as long as the application is in one of HIP's functions. HIP calls some of them
// itself, and those calls are not the application's.
class Visit {
 public:
  // It may put a host function of its own into `passed`.
  Visit(const Function& function, Word* passed);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  Word end(Word result);

 private:
  const Function& function_;
  Word words_[kMostArguments];
  Call call_;
  bool is_recorded_ = false;
};

template <class Value>
Word as_word(const Value& value) {
  if constexpr (std::is_same_v<Value, Word>) {
    return value;
  } else {
    return word_of(&value);
  }
}

template <class Value>
Value as_passed(const Value& value, [[maybe_unused]] Word word) {
  if constexpr (std::is_same_v<Value, Word>) {
    return word;
  } else {
    return value;
  }
}

template <class... Values, std::size_t... kPositions>
Word forward_at(unsigned index, std::index_sequence<kPositions...> /*positions*/,
                Values... values) {
  Word words[] = {as_word(values)..., 0};
  Visit visit(kFunctions[index], words);
  auto* const real = pointer_at<Word(Values...)>(real_function(index));
  return visit.end(real(as_passed(values, words[kPositions])...));
}

// C passes and returns any integer or pointer in a word's place, so a word stands for them all.
template <class... Values>
Word forward(unsigned index, Values... values) {
  return forward_at(index, std::index_sequence_for<Values...>(), values...);
}

}  // namespace recorder
