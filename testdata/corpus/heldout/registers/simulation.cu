// Kernels of physical simulation. They are only compiled.
#include <cuda_runtime.h>

__global__ void leapfrog(float4 *position, float4 *velocity, const float4 *force, float dt, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 p = position[i], v = velocity[i], f = force[i];
    v.x += f.x * dt, v.y += f.y * dt, v.z += f.z * dt;
    p.x += v.x * dt, p.y += v.y * dt, p.z += v.z * dt;
    position[i] = p, velocity[i] = v;
}

__global__ void lennard_jones(const float4 *position, const int *neighbours, float4 *force, int count, int n, float cutoff) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 p = position[i], f = {};
    for (int k = 0; k < count; k++) {
        float4 q = position[neighbours[k * n + i]];
        float dx = p.x - q.x, dy = p.y - q.y, dz = p.z - q.z, r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff) {
            float s = 1 / r2, s6 = s * s * s, push = s * s6 * (48 * s6 - 24);
            f.x += dx * push, f.y += dy * push, f.z += dz * push;
        }
    }
    force[i] = f;
}

template <class Real>
__global__ void lattice_boltzmann(const Real *from, Real *to, int width, int height, Real omega) {
    const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, cells = width * height;
    Real f[9], density = 0, ux = 0, uy = 0;
    for (int k = 0; k < 9; k++) {
        f[k] = from[k * cells + ((y - cy[k]) & (height - 1)) * width + ((x - cx[k]) & (width - 1))];
        density += f[k], ux += cx[k] * f[k], uy += cy[k] * f[k];
    }
    ux /= density, uy /= density;
    for (int k = 0; k < 9; k++) {
        Real along = 3 * (cx[k] * ux + cy[k] * uy), weight = k == 0 ? Real(4) / 9 : k < 5 ? Real(1) / 9 : Real(1) / 36;
        Real calm = weight * density * (1 + along + along * along / 2 - Real(1.5) * (ux * ux + uy * uy));
        to[k * cells + y * width + x] = f[k] + omega * (calm - f[k]);
    }
}
template __global__ void lattice_boltzmann(const float *, float *, int, int, float);
template __global__ void lattice_boltzmann(const double *, double *, int, int, double);

template <int N>
__device__ void slope(const float (&y)[N], float (&d)[N], float forcing) {
    for (int i = 0; i < N; i++) d[i] = (y[(i + 1) % N] - y[(i + N - 2) % N]) * y[(i + N - 1) % N] - y[i] + forcing;
}

template <int N>
__global__ void runge_kutta(float *state, int steps, float h, float forcing) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float y[N], k[N], trial[N], sum[N];
    for (int i = 0; i < N; i++) y[i] = state[i * 8192 + t];
    for (int s = 0; s < steps; s++) {
        slope(y, k, forcing);
        for (int i = 0; i < N; i++) sum[i] = k[i], trial[i] = y[i] + h / 2 * k[i];
        slope(trial, k, forcing);
        for (int i = 0; i < N; i++) sum[i] += 2 * k[i], trial[i] = y[i] + h / 2 * k[i];
        slope(trial, k, forcing);
        for (int i = 0; i < N; i++) sum[i] += 2 * k[i], trial[i] = y[i] + h * k[i];
        slope(trial, k, forcing);
        for (int i = 0; i < N; i++) y[i] += h * (1.0f / 6) * (sum[i] + k[i]);
    }
    for (int i = 0; i < N; i++) state[i * 8192 + t] = y[i];
}
template __global__ void runge_kutta<5>(float *, int, float, float);
template __global__ void runge_kutta<12>(float *, int, float, float);
template __global__ void runge_kutta<36>(float *, int, float, float);

__global__ void pendulum(double2 *state, int steps, double h) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    double2 s = state[t];
    for (int i = 0; i < steps; i++) {
        s.y -= h * sin(s.x);
        s.x += h * s.y;
    }
    state[t] = s;
}

__global__ void life(const unsigned char *now, unsigned char *next, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, around = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            if (i || j) around += now[(y + j + side) % side * side + (x + i + side) % side];
    next[y * side + x] = around == 3 || (around == 2 && now[y * side + x]);
}

__global__ void wave(const float *before, const float *now, float *next, int width, float c) {
    __shared__ float tile[18][18];
    int tx = threadIdx.x + 1, ty = threadIdx.y + 1, at = (blockIdx.y * 16 + ty) * width + blockIdx.x * 16 + tx;
    tile[ty][tx] = now[at];
    if (tx == 1) tile[ty][0] = now[at - 1], tile[ty][17] = now[at + 16];
    if (ty == 1) tile[0][tx] = now[at - width], tile[17][tx] = now[at + 16 * width];
    __syncthreads();
    float bend = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx] - 4 * tile[ty][tx];
    next[at] = 2 * tile[ty][tx] - before[at] + c * bend;
}

struct Node { float low, high; int left, right; };

__global__ void overlaps(const Node *tree, const float *points, int *hits) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, stack[48], depth = 1, found = 0;
    float p = points[t];
    stack[0] = 0;
    while (depth > 0) {
        Node n = tree[stack[--depth]];
        if (p < n.low || p > n.high) continue;
        if (n.left < 0) found++;
        else stack[depth++] = n.left, stack[depth++] = n.right;
    }
    hits[t] = found;
}
