#include <cstdint>
#include <cstring>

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
