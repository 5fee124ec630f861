#include <cmath>
#include <cstdint>
#include <cstring>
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
  template <class Parameter>
  operator Parameter*() {
    return (Parameter*)&value;
  }
  // A float is milliseconds, and the variable a duration.
  ~Output() {
    variable = std::is_same_v<Type, float> ? Variable(std::llround(value * 1e6)) : Variable(value);
  }
};

template <class Type, class Variable>
Output<Type, Variable> output(Variable& variable, Type first = {}) {
  return {variable, first};
}

inline thread_local int64_t ignored;

// A C struct with these first fields. The rest are zero.
struct Fields {
  alignas(8) char bytes[128] = {};
  template <class... Types>
  explicit Fields(Types... values) {
    size_t end = 0;
    ((end += -end % sizeof values, std::memcpy(bytes + end, &values, sizeof values),
      end += sizeof values),
     ...);
  }
  template <class Struct>
  operator Struct*() {
    return (Struct*)bytes;
  }
};
