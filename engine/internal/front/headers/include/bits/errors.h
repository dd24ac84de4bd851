// The standard exceptions, which every container may throw.
#pragma once
#include <bits/function_objects.h>
#include <exception>
#include <stdio.h>

namespace std {
class __described_error : public exception {
  char* text;

 public:
  explicit __described_error(const char* message) : text(strdup(message)) {}
  __described_error(const __described_error& e) : text(strdup(e.text)) {}
  __described_error& operator=(const __described_error& e) { char* old = text; text = strdup(e.text); free(old); return *this; }
  ~__described_error() override { free(text); }
  const char* what() const noexcept override { return text; }
};

class string;
inline const char* __c_str(const string& s);

#define ERROR(Self, Base)                                          \
  class Self : public Base {                                       \
   public:                                                         \
    explicit Self(const char* message) : Base(message) {}          \
    explicit Self(const string& message) : Base(__c_str(message)) {} \
  };
ERROR(logic_error, __described_error)
ERROR(invalid_argument, logic_error)
ERROR(domain_error, logic_error)
ERROR(length_error, logic_error)
ERROR(out_of_range, logic_error)
ERROR(runtime_error, __described_error)
ERROR(range_error, runtime_error)
ERROR(overflow_error, runtime_error)
ERROR(underflow_error, runtime_error)
#undef ERROR

// The messages are those that a program prints when it is built with GCC.
[[noreturn]] inline void __throw_out_of_range(const char* format, size_t index, size_t size) {
  char message[160];
  snprintf(message, sizeof message, format, index, size);
  throw out_of_range(message);
}
[[noreturn]] __noinline__ inline void __throw_length_error() { throw length_error("cannot create std::vector larger than max_size()"); }
inline size_t __checked_index(const char* container, size_t index, size_t size) {
  if (index < size) return index;
  __throw_out_of_range(*container == 'v'   ? "vector::_M_range_check: __n (which is %zu) >= this->size() (which is %zu)"
                       : *container == 's' ? "basic_string::at: __n (which is %zu) >= this->size() (which is %zu)"
                       : *container == 'b' ? "bitset::test: __position (which is %zu) >= _Nb (which is %zu)"
                       : *container == 'a' ? "array::at: __n (which is %zu) >= _Nm (which is %zu)"
                                           : "deque::_M_range_check: __n (which is %zu)>= this->size() (which is %zu)", index, size);
}
constexpr size_t __checked_position(size_t at, size_t size) {
  if (at > size) __throw_out_of_range("basic_string::substr: __pos (which is %zu) > this->size() (which is %zu)", at, size);
  return at;
}
}
