// Every line that should warn is marked. The rest are look-alikes that must stay silent.
__device__ int total;
__constant__ float gain;
struct Cell { float v[3]; int n; };
enum Side { left, right };
__device__ void fill(int& n, float* v) { n = 1, v[0] = 2; }

__global__ void shadows(int* out, int n) {
    __shared__ int best;
    if (threadIdx.x == 0) {
        int best = 1;  // warning shadow
        int total = best;  // warning shadow
        for (int n = 0; n < 2; n++) out[n] = total;  // warning shadow
    }
    int i = best = n;
    for (int i = 0; i < 2; i++) out[i] = best;
    auto twice = [](int k) { int n = 2 * k; return n; };
    out[i] = twice(i);
}

int hostCopy() { int total = 0; return total; }

__global__ void unset(float* x, int n) {
    float sum, product, top, previous, late, filled[2];
    int counts[4], m, k;
    Cell cell, other;
    for (int i = 0; i < n; i++) {
        sum += x[i];  // warning uninitialized
        product = product * x[i];  // warning uninitialized
        if (x[i] > top) top = x[i];  // warning uninitialized
        if (i > 0) x[i] -= previous;
        previous = x[i];
        counts[i & 3]++;  // warning uninitialized
    }
    for (int i = 0; i < n; i++) {
        if (i == 0) { late = 0; continue; }
        x[i] = late;
    }
    fill(m, filled);
    if (n) k = 1;
    x[0] = cell.n;  // warning uninitialized
    other = cell;
    x[1] = sum + product + top + filled[0] + m + k + counts[0] + other.n;
}

template <int N> __device__ float discarded(float* x) {
    float scale = 2, v[N] = {};
    if constexpr (N > 2) return scale * v[2];
    if (N > 4) return v[4];
    return N > 3 ? v[3] : x[0];
}

__global__ void unused(float* x, int n) {
    int never;  // warning unused
    float wasted = 0;  // warning unused
    __shared__ float tile[32];  // warning unused
    const int size = 4;
    float v[size];
    [[maybe_unused]] int spare;
    int old = atomicAdd(&total, 1);
    int silenced;
    (void)silenced;
    volatile int sink = n;
    int onlyWhenDebugging = n;
#ifdef DEBUG
    printf("%d", onlyWhenDebugging);
#endif
    for (int i = 0; i < n; i++) wasted += x[i];
    tile[threadIdx.x] = x[0];
    v[0] = discarded<2>(x);
    x[0] = v[0];
}

__global__ void bounds(float* x, Cell* cell) {
    constexpr int N = 4;
    __shared__ float grid[N][N + 1];
    grid[N - 1][N] = 0;
    grid[N][0] = 0;  // warning array-bounds
    x[0] = grid[0][-1];  // warning array-bounds
    x[1] = cell->v[3];  // warning array-bounds
    x[2] = &grid[N][0] - &grid[0][0];
    x[3] = *(&cell->v[4]);  // warning array-bounds
}

__device__ int sign(int x) {
    if (x < 0) return -1;
    else if (x > 0) return 1;
}  // warning missing-return

__device__ int find(const int* v) {
    for (int i = 0; i < 8; i++)
        if (v[i]) return i;
}  // warning missing-return

__device__ int spin(volatile int* v) {
    for (;;)
        switch (*v) {
        case 0: break;
        default: return *v;
        }
}

__device__ int flip(Side s) {
    switch (s) {
    case left: return 1;
    case right: return 0;
    }
}

__device__ int checked(int x) {
    if (x) return x;
    assert(false);
}

int fails(int x) {
    if (x) return x;
    if (x < 0) throw x;
    exit(1);
}

int main() { cudaError_t status = cudaDeviceSynchronize(); }

__global__ void counted(float* x, int n) {
    float a[4] = {}, z, kept;
    for (int i = 0; i <= 4; i++) x[i] = a[i];  // warning array-bounds
    for (int i = 0; i < 4; ++i) x[i] += a[i - 1];  // warning array-bounds
    for (int i = 0; i < 3; i++) x[i] += a[i + 1];
    for (int i = 0; i < 8; i++) if (i < 4) x[i] += a[i];
    for (int i = 0; i < 8; i++) { if (i == n) break; x[i] += a[i]; }
    for (int i = 0; i < 5; i++) { x[i] += a[i]; i += 2; }
    if (n) z = 1; else x[0] = z;  // warning uninitialized
    for (int i = 0; i < n; i++) if (i == 0) kept = x[i]; else x[i] = kept;
    int again = again + 1;  // warning uninitialized
    int low = min(n, again);  // warning unused
    int before = atomicAdd((int*)x, 1), votes = __syncthreads_count(n);
    float sum = 0;  // warning unused
    for (int i = 0; i < n; i++) sum = sum + x[i];
}

__global__ void parts(float* x, int n) {
    Cell cell, late, any;
    float row[4];
    cell.n = row[0] = row[1] = 1;
    x[0] = cell.n + cell.v[1];  // warning uninitialized
    x[1] = row[n] + row[3];  // warning uninitialized
    late.n = 0;
    for (int i = 0; i < n; i++) { if (i) x[i] = late.v[0]; late.v[0] = late.n; }
    any.n = 0, any.v[n] = 1;
    x[2] = any.v[2];
}

__global__ void neverFilled(float* x) {
    __shared__ float tile[32], byLambda[32];
    __shared__ int byAtomic;
    [&] { byLambda[threadIdx.x] = 1; }();
    atomicExch(&byAtomic, 0);
    x[0] = tile[threadIdx.x];  // warning uninitialized
    x[1] = byLambda[0] + byAtomic;
}

__global__ void countedLoops(float* x) {
    float a[12] = {}, m[8][4] = {};
    int k;
    for (int i = 12; i >= 0; i--) a[i] += 1;  // warning array-bounds
    for (k = 0; k <= 12; k += 3) a[k] += 1;  // warning array-bounds
    for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) a[4 * i + j] += 1;  // warning array-bounds
    for (int i = 0; i <= 8; i++) for (int j = 0; j < 4; j++) m[i][j] += 1;  // warning array-bounds
    x[0] = *(a + 12);  // warning array-bounds
    for (int i = 0; i <= 12; i += 5) a[i] += 1;
    for (int i = 12; i > 0; i--) a[i - 1] += 1;
    for (int i = 12; i < 12; i++) a[i] += 1;
    for (int i = 0; i <= 8; i++) for (int j = i; j < 8; j++) m[i][0] += 1;
    x[1] = *(m[0] + 5) + (&*(a + 12))[-1] + m[threadIdx.x][0];
}

int onHost() { return 1; }
__host__ __device__ int either(int n) { return n ? onHost() : 0; }  // warning space
__global__ void reachesHost(int* out) { *out = either(*out); }

__device__ float* dangles(int i, float* given, float& named) {
    static float kept[2];
    float row[2] = {1, 2};
    if (i == 0) return row + 1;  // warning dangling
    if (i == 1) return kept;
    if (i == 2) return &named;
    return &given[int(row[i])];
}

#include <cstdio>
__global__ void formats(float x, int n, size_t bytes, const char* name) {
    printf("%d\n", x);  // warning format
    printf("%5.2f\n", n);  // warning format
    printf("%s\n", n);  // warning format
    printf("%*d and %d\n", 3, n);  // warning format
    printf("%d of %d\n", bytes, n);  // warning format
    printf("%zu of %d\n", bytes, n);  // warning format
    printf("%d%% of %d, %-*.2g %c %s %p %llu %u %d\n", n, int(bytes), 8, x, 'a', name, name, bytes, threadIdx.x, bytes);
    printf("%.*f\n", 2, x);  // warning format
    printf(name, x);
}
void hostFormats(size_t bytes, char* text) { snprintf(text, 9, "%zu %d %m", bytes, bytes, 1); }
void scanned(int n, float x, double y, size_t bytes, char* text) {
    scanf("%d", n);  // warning format
    scanf("%f", &y);  // warning format
    sscanf(text, "%*d %lf", &x);  // warning format
    fscanf(stdin, "%d", &x);  // warning format
    scanf("%d%% %f %lf %zu %9s %c %[^%d] %d", &n, &x, &y, &bytes, text, text, text, &n);
}
