// What the compiler calls for typeid, dynamic_cast, throw and catch.
#pragma once
#include <exception>
#include <string.h>

namespace std {
// The compiler fills in the fields, and makes one object for each type.
class type_info {
 public:
  type_info(const type_info&) = delete;
  const char* name() const noexcept { return __name; }
  bool operator==(const type_info& other) const noexcept { return this == &other; }
  bool operator!=(const type_info& other) const noexcept { return this != &other; }
  bool before(const type_info& other) const noexcept { return strcmp(__name, other.__name) < 0; }
  size_t hash_code() const noexcept { return size_t(this); }

  struct __base { const type_info* type; long offset; };
  const char* __name;
  const type_info* __pointee;
  const __base* __bases;  // null, or those at any depth, and then a null type
};
class bad_cast : public exception {
 public:
  const char* what() const noexcept override { return "std::bad_cast"; }
};
}

extern "C" {
// The runtime remembers where the last exception was thrown, to say so if it is not caught.
void __note_throw();
[[noreturn]] void __abort_uncaught();
}

namespace __warpbook {
// The part of an object that has the wanted type, or null.
inline void* find_base(void* object, const std::type_info* type, const std::type_info* wanted) {
  if (type == wanted) return object;
  for (auto base = type->__bases; base && base->type; base++)
    if (base->type == wanted) return (char*)object + base->offset;
  return nullptr;
}
inline void* cast_or_throw(void* found) {
  if (!found) throw std::bad_cast();
  return found;
}

// The header in front of a thrown object.
struct alignas(16) thrown {
  const std::type_info* type;
  const char* spelling;
  void* destructor;
  thrown* earlier;  // a destructor may throw and catch while this one unwinds
  void* pointer;    // a thrown pointer, as its handler wants it
  int owners;       // the unwinding, and each handler that is running
};
inline thrown* unwinding;
inline thrown* handled;

[[noreturn]] inline void terminate() {
  if (!unwinding) fputs("terminate called without an active exception\n", stderr), abort();
  fprintf(stderr, "terminate called after throwing an instance of '%s'\n", unwinding->spelling);
  if (void* e = find_base(unwinding + 1, unwinding->type, &typeid(std::exception)))
    fprintf(stderr, "  what():  %s\n", ((std::exception*)e)->what());
  __abort_uncaught();
}

inline void* allocate_exception(size_t size) { return (thrown*)malloc(sizeof(thrown) + size) + 1; }
inline void raise(void* object, const std::type_info* type, const char* spelling, void* destructor) {
  thrown* header = (thrown*)object - 1;
  *header = {type, spelling, destructor, unwinding, nullptr, 1};
  unwinding = header;
  __note_throw();
}
inline void rethrow() {
  if (!handled) terminate();
  handled->owners++;
  handled->earlier = unwinding;
  unwinding = handled;
}

// The object that a handler of the wanted type would get, or null.
inline void* match(const std::type_info* wanted) {
  const std::type_info* type = unwinding->type;
  if (type == wanted || !type->__pointee || !wanted->__pointee) return find_base(unwinding + 1, type, wanted);
  if (type->__name[1] == 'K' && wanted->__name[1] != 'K') return nullptr;  // it would lose a const
  char* pointer = *(char**)(unwinding + 1);
  if (wanted->__pointee != &typeid(void)) {
    char* anywhere = (char*)unwinding;
    char* part = (char*)find_base(anywhere, type->__pointee, wanted->__pointee);
    if (!part) return nullptr;
    if (pointer) pointer += part - anywhere;
  }
  unwinding->pointer = pointer;
  return &unwinding->pointer;
}
inline thrown* begin_catch() noexcept {
  thrown* outer = handled;
  handled = unwinding;
  unwinding = handled->earlier;
  return outer;
}
inline void release(thrown* done) noexcept {
  if (--done->owners) return;
  if (done->destructor) ((void (*)(void*))done->destructor)(done + 1);
  free(done);
}
inline void end_catch(thrown* outer) noexcept {
  thrown* done = handled;
  handled = outer;
  release(done);
}
}

namespace std {
inline int uncaught_exceptions() noexcept {
  int count = 0;
  for (auto e = __warpbook::unwinding; e; e = e->earlier) count++;
  return count;
}
inline bool uncaught_exception() noexcept { return __warpbook::unwinding; }

struct exception_ptr {
  __warpbook::thrown* __held = nullptr;

  exception_ptr() {}
  exception_ptr(nullptr_t) {}
  explicit exception_ptr(__warpbook::thrown* e) : __held(e) { if (e) e->owners++; }
  exception_ptr(const exception_ptr& p) : exception_ptr(p.__held) {}
  ~exception_ptr() { if (__held) __warpbook::release(__held); }
  exception_ptr& operator=(exception_ptr p) { auto old = __held; __held = p.__held; p.__held = old; return *this; }
  explicit operator bool() const { return __held; }
  bool operator==(const exception_ptr& p) const { return __held == p.__held; }
  bool operator!=(const exception_ptr& p) const { return __held != p.__held; }
};
inline exception_ptr current_exception() noexcept { return exception_ptr(__warpbook::handled); }
[[noreturn]] inline void rethrow_exception(exception_ptr p) {
  struct Restore { __warpbook::thrown* outer; ~Restore() { __warpbook::handled = outer; } } restore{__warpbook::handled};
  __warpbook::handled = p.__held;
  throw;
}
template <class E> exception_ptr make_exception_ptr(E e) noexcept {
  try { throw e; } catch (...) { return current_exception(); }
}
}

[[noreturn, warpbook::op("trap")]] void __builtin_trap();
[[noreturn, warpbook::op("trap")]] void __builtin_unreachable();
