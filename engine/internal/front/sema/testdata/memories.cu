// What nvcc refuses although it could be made to work.
#include <algorithm>

const int folded = 3;
const int steps[3] = {1, 2, 3};
__global__ void more(int* p, int n) {
  extern __shared__ float pool[];
  p[0] = steps[n];         // error: although it is constant
  p[1] = steps[folded - 1];
  std::swap(p[0], p[1]);   // error: through a third variable
  __constant__ int fixed;  // error: outside any function
  for (int i = 0; i < n; i++) {
    int i = p[0];  // error: already defined
    p[1] = i;
  }
}
__global__ void other() { extern __shared__ int pool[]; }  // error: array of bytes
