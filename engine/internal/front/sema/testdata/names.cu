// A name that is missing gives one error, with a cure, however often it is used.
#include <iostream>

__global__ void slips(float* out, int count) {
  int i = threadIdx.X;     // error: did you mean 'threadIdx.x'?
  out[i] = coutn;          // error: did you mean 'count'?
  out[i + 1] = coutn;
  __syncthread();          // error: did you mean '__syncthreads'?
  out[blockIdx] = 0;       // error: did you mean 'blockIdx.x'?
  out[0] = FIXME;          // error: a gap for you to fill in
  if (count) {
    float inner = 1;
    out[0] = inner;
  }
  out[1] = inner;          // error: ended with the block
}

__global__ void badType(flaot* out) { *out = 1; }  // error: did you mean 'float'?

struct Broken {
  Unknown field;  // error: 'Unknown' is not declared
  int get() { return field.x; }
};

struct Left { int x; };
struct Right { int x; };
struct Both : Left, Right {};
class Closed { int secret; };
class Hidden : Left {};

template <class T> __global__ void neverUsed(T* p) {
  p[threadIdx.Y] = 0;  // error: did you mean 'threadIdx.y'?
  p[0] = nowhere;      // error: 'nowhere' is not declared
  found(p);
}

texture<float, 1> image;  // error: does not support textures
cudaTextureObject_t another;

int main() {
  badType<<<1, 1>>>(nullptr);
  Broken b = {1, 2};
  b.field = b.get();
  cout << 1;           // error: did you mean 'std::cout'?
  std::deque_t d;      // error: is not declared in namespace 'std'
  __half h;            // error: add '#include <cuda_fp16.h>'
  later();             // error: which is too late
  Both both;
  both.Left::x = 1;
  both.x = 1;          // error: 'x' is ambiguous
  Closed().secret;     // error: private
  Hidden().x;          // error: derive with 'public Left'
  Left* pointer = &both;
  pointer.x = 1;       // error: did you mean '->x'?
  both->x = 1;         // error: did you mean '.x'?
  Left vexing();
  vexing.x = 1;        // error: leave out the parentheses
  int both;            // error: already defined
}

void later() {}
