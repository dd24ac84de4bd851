#include <concepts>

template <class T> concept Addable = requires(T a) { a + a; };
template <std::floating_point T> __global__ void scale(T*) {}
template <Addable T> struct Sum {};
template <class T> struct Box { void wide() requires(sizeof(T) > 4) {} };
struct Plain {};

int either(std::integral auto);
int either(Addable auto);

void use(int* p) {
  scale<<<1, 1>>>(p);            // error: 'std::floating_point<int>' is false
  Sum<Plain> sum;                // error: '+' cannot be applied to 'Plain' and 'Plain'
  Box<int>().wide();             // error: this condition is false
  std::integral auto half = 0.5; // error: 'double' does not satisfy 'std::integral'
  either(1);                     // error: is ambiguous
  Plain() <=> Plain();           // error: '<=>' cannot be applied
}
