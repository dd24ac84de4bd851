// What C allows and C++ does not, and the address spaces.
struct Outer { struct Inner { int x, y; } in; enum Side { LEFT, RIGHT } side; int row[3]; };
float total;  // error: must be __constant
void clear(float* p) { *p = 0; }
void scratch(void) { local float row[4]; }  // error: only a kernel
kernel void bare(float* x) {}  // error: must say where
kernel void draw(write_only image2d_t picture) {}  // error: images

kernel void work(global float* x, global int* n) {
    struct Outer o = {.in.y = 1, .row[1 + 1] = 2, .in.x = RIGHT};
    struct Inner copy = o.in;
    global uint* bits = n;
    local float row[4];
    float own[4];
    clear(own);
    clear(x);  // error: points at __global memory
    global float* p = row;  // error: points at __local memory
    int4 v = (int4)(1).rgba * 0.5f;  // error: convert_float4
    printf("%v4d %%v2 %5.2v2hlf\n", v, vload2(0, x));
}

struct Pair { int a, b; };
typedef struct Pair Both;
constant float unset;                // error: needs an initialiser
void byReference(int& x);            // error: no references
void twice(int x);
void twice(float x);                 // error: no overloading
kernel void flagged(bool on) {}      // error: cannot take a bool
kernel void spaced(global int n) {}  // error: not on a parameter itself

kernel void habitsFromCpp(global float4* v) {
  Both both;
  Pair pair;                         // error: needs its keyword
  v[0] *= 2.0;                       // error: 2.0f
  static int calls;                  // error: cannot be static
  global int total;                  // error: cannot be __global
  local int tile[4];
  global int* p = (global int*)tile; // error: points at __local memory
  if (both.a) { local int late; }    // error: outermost block
}
