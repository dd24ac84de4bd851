// Where variables live, and why.
#include <cstdio>

__global__ void constant_indices(float* io) {
    float a[10][2]; // expect: is in registers, because every access to it is at a constant offset
    for (int i = 0; i < 20; i++) a[i / 2][i % 2] = io[i];
    for (int i = 0; i < 20; i++) io[i] = a[9 - i / 2][i % 2];
}

__global__ void one_lookup(float* io, int k) {
    float a[10][2]; // expect: stays in registers despite a run-time index
    for (int i = 0; i < 20; i++) a[i / 2][i % 2] = io[i];
    io[0] = a[k][1];
}

__global__ void many_lookups(float* io, const int* rows, int n) {
    float a[10][2], sum = 0; // expect: 80 bytes of local memory, because it is indexed at run time, and selecting among registers would take more
    for (int i = 0; i < 20; i++) a[i / 2][i % 2] = io[i];
    for (int i = 0; i < n; i++) sum += a[rows[i]][1];
    io[0] = sum;
}

__global__ void whole_frame(float* io, int k) {
    double wide[2] = {io[0], io[1]}; // expect: only for 32-bit elements
    float small[2] = {io[2], io[3]}; // expect: only if that empties the frame, which also holds 'wide'
    io[0] = wide[k] + small[k];
}

__global__ void whole_vectors(float4* io, int k) {
    float4 seen[40]; // expect: indexed at run time, and it is too large
    for (int i = 0; i < k; i++) seen[i] = io[i];
    io[0] = seen[k / 2];
}

__global__ void unused() {
    char pad[8]; // expect: costs nothing, because it is never read
}

struct Point { float x, y, z, w; };
__device__ __noinline__ void in_place(Point& p) { p.x += p.y; }
__device__ __noinline__ Point moved(Point p) { p.x += p.y; return p; }

__global__ void calls(Point* io) {
    Point kept = io[0];   // expect: 16 bytes of local memory, because its address goes to a function that is not inlined
    in_place(kept);       // expect: is called, not inlined, because it is declared __noinline__
    Point copied = io[1]; // expect: is in registers
    io[0] = kept;
    io[1] = moved(copied);
}

struct Taps { float weight[30]; };
__global__ void parameter(Taps taps, float* io, int n) { // expect: nvcc works on a copy of the parameter
    for (int i = 0; i < n; i++) io[i] *= taps.weight[i];
}

__global__ void library(float* io) {
    io[0] = sinf(io[0]) + cosf(io[1]); // expect: The table of sinf takes 28 bytes
    printf("%f\n", io[0]);             // expect: The buffer of printf takes 8 bytes
}
