#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>

// Becomes whichever enum, pointer or handle a function takes.
template <class Value>
struct Converted {
  Value value;
  template <class Parameter>
  operator Parameter() const {
    return (Parameter)value;
  }
};

template <class Value>
Converted<Value> as(Value value) {
  return {value};
}

// An output of a C type, which is stored in a variable once the call has returned.
template <class Type, class Variable>
struct Output {
  Variable& variable;
  Type value;
  operator Type*() { return &value; }
  ~Output() { variable = Variable(value); }
};

template <class Type, class Variable>
Output<Type, Variable> output(Variable& variable, Type first = {}) {
  return {variable, first};
}

inline thread_local int64_t ignored;

inline int bits_of(float value) {
  int bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class Struct>
void set_to_zero(Struct& value) {
  std::memset(static_cast<void*>(&value), 0, sizeof value);
}

template <class Array>
void set_each_to_zero(Array& array) {
  for (auto& element : array) element = {};
}

// A header may have two names for one layout.
template <class To, class From>
void copy_struct(To& to, const From& from) {
  static_assert(sizeof to == sizeof from);
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
}

template <class To, class From>
void copy_numbers(To& to, const From& from) {
  for (size_t index = 0; index < std::size(to); ++index) {
    to[index] = std::decay_t<decltype(to[0])>(from[index]);
  }
}
