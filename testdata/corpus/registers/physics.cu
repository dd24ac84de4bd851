// Simulation kernels, several of them short of registers.

template <int Q>
__device__ float equilibrium(float w, float rho, float cu, float uu) { return w * rho * (1.0f + 3.0f * cu + 4.5f * cu * cu - 1.5f * uu); }

__constant__ int cx[19], cy[19], cz[19];
__constant__ float weight[19];

template <int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) lbm_d3q19(const float* __restrict__ src, float* __restrict__ dst, int nx, int ny, int nz, float omega) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
    if (x >= nx) return;
    int cells = nx * ny * nz, at = (z * ny + y) * nx + x;
    float f[19], rho = 0, ux = 0, uy = 0, uz = 0;
#pragma unroll
    for (int q = 0; q < 19; q++) {
        f[q] = src[q * cells + at - (cz[q] * ny + cy[q]) * nx - cx[q]];
        rho += f[q], ux += f[q] * cx[q], uy += f[q] * cy[q], uz += f[q] * cz[q];
    }
    float inv = 1.0f / rho;
    ux *= inv, uy *= inv, uz *= inv;
    float uu = ux * ux + uy * uy + uz * uz;
#pragma unroll
    for (int q = 0; q < 19; q++)
        dst[q * cells + at] = f[q] + omega * (equilibrium<19>(weight[q], rho, cx[q] * ux + cy[q] * uy + cz[q] * uz, uu) - f[q]);
}
template __global__ void lbm_d3q19<2>(const float*, float*, int, int, int, float);
template __global__ void lbm_d3q19<8>(const float*, float*, int, int, int, float);

template <int N>
__global__ void lorenz96(float* state, int count, int steps, float dt, float forcing) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= count) return;
    float x[N], k[N], mid[N];
    for (int i = 0; i < N; i++) x[i] = state[i * count + t];
    for (int s = 0; s < steps; s++) {
#pragma unroll
        for (int i = 0; i < N; i++) k[i] = (x[(i + 1) % N] - x[(i + N - 2) % N]) * x[(i + N - 1) % N] - x[i] + forcing;
#pragma unroll
        for (int i = 0; i < N; i++) mid[i] = x[i] + 0.5f * dt * k[i];
#pragma unroll
        for (int i = 0; i < N; i++) x[i] += dt * ((mid[(i + 1) % N] - mid[(i + N - 2) % N]) * mid[(i + N - 1) % N] - mid[i] + forcing);
    }
    for (int i = 0; i < N; i++) state[i * count + t] = x[i];
}
template __global__ void lorenz96<8>(float*, int, int, float, float);
template __global__ void lorenz96<24>(float*, int, int, float, float);
template __global__ void lorenz96<64>(float*, int, int, float, float);

template <int P>
__global__ void gravity_blocked(const float4* bodies, float4* accel, int n) {
    __shared__ float4 tile[128];
    float4 me[P];
    float3 a[P];
    int base = blockIdx.x * blockDim.x * P + threadIdx.x;
    for (int p = 0; p < P; p++) me[p] = bodies[base + p * 128], a[p] = make_float3(0, 0, 0);
    for (int start = 0; start < n; start += 128) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 128; j++) {
            float4 o = tile[j];
#pragma unroll
            for (int p = 0; p < P; p++) {
                float dx = o.x - me[p].x, dy = o.y - me[p].y, dz = o.z - me[p].z;
                float r = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f), s = o.w * r * r * r;
                a[p].x += dx * s, a[p].y += dy * s, a[p].z += dz * s;
            }
        }
        __syncthreads();
    }
    for (int p = 0; p < P; p++) accel[base + p * 128] = make_float4(a[p].x, a[p].y, a[p].z, 0);
}
template __global__ void gravity_blocked<2>(const float4*, float4*, int);
template __global__ void gravity_blocked<8>(const float4*, float4*, int);

template <int R>
__global__ void wave_marching(const float* __restrict__ now, const float* __restrict__ speed, float* next, const float* __restrict__ c, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + R, y = blockIdx.y * blockDim.y + threadIdx.y + R, plane = nx * ny;
    int at = y * nx + x;
    float column[2 * R + 1];
    for (int i = 1; i <= 2 * R; i++) column[i] = now[at + (i - 1) * plane];
    for (int z = R; z < nz - R; z++) {
        for (int i = 0; i < 2 * R; i++) column[i] = column[i + 1];
        int here = at + z * plane;
        column[2 * R] = now[here + R * plane];
        float sum = 3 * c[0] * column[R];
        for (int r = 1; r <= R; r++) sum += c[r] * (column[R + r] + column[R - r] + now[here + r] + now[here - r] + now[here + r * nx] + now[here - r * nx]);
        next[here] = 2 * column[R] - next[here] + speed[here] * sum;
    }
}
template __global__ void wave_marching<2>(const float*, const float*, float*, const float*, int, int, int);
template __global__ void wave_marching<8>(const float*, const float*, float*, const float*, int, int, int);

__global__ void lennard_jones(const float4* position, const int* neighbours, const int* counts, float4* force, int n, float box, float cutoff2, bool periodic) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 p = position[i], f = {0, 0, 0, 0};
    for (int k = 0; k < counts[i]; k++) {
        float4 q = position[neighbours[k * n + i]];
        float dx = p.x - q.x, dy = p.y - q.y, dz = p.z - q.z;
        if (periodic) dx -= box * rintf(dx / box), dy -= box * rintf(dy / box), dz -= box * rintf(dz / box);
        float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff2) {
            float inv2 = 1.0f / r2, inv6 = inv2 * inv2 * inv2, s = 24 * inv2 * inv6 * (2 * inv6 - 1);
            f.x += s * dx, f.y += s * dy, f.z += s * dz, f.w += 4 * inv6 * (inv6 - 1);
        }
    }
    force[i] = f;
}

__global__ void shallow_water(const double* h, const double* hu, const double* hv, double* h2, double* hu2, double* hv2, int nx, int ny, double r, double g) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1) return;
    int c = y * nx + x, e = c + 1, w = c - 1, n = c + nx, s = c - nx;
    double ue = hu[e] / h[e], uw = hu[w] / h[w], vn = hv[n] / h[n], vs = hv[s] / h[s];
    h2[c] = 0.25 * (h[e] + h[w] + h[n] + h[s]) - r * (hu[e] - hu[w] + hv[n] - hv[s]);
    hu2[c] = 0.25 * (hu[e] + hu[w] + hu[n] + hu[s]) - r * (hu[e] * ue + 0.5 * g * h[e] * h[e] - hu[w] * uw - 0.5 * g * h[w] * h[w] + hu[n] * vn - hu[s] * vs);
    hv2[c] = 0.25 * (hv[e] + hv[w] + hv[n] + hv[s]) - r * (hv[e] * ue - hv[w] * uw + hv[n] * vn + 0.5 * g * h[n] * h[n] - hv[s] * vs - 0.5 * g * h[s] * h[s]);
}

template <int N>
__global__ void spring_chain(double* x, double* v, int count, int steps, double dt) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    double p[N], q[N];
    for (int i = 0; i < N; i++) p[i] = x[t * N + i], q[i] = v[t * N + i];
    for (int s = 0; s < steps; s++) {
        for (int i = 1; i < N - 1; i++) q[i] += dt * (p[i - 1] - 2 * p[i] + p[i + 1]);
        for (int i = 0; i < N; i++) p[i] += dt * q[i];
    }
    for (int i = 0; i < N; i++) x[t * N + i] = p[i], v[t * N + i] = q[i];
}
template __global__ void spring_chain<6>(double*, double*, int, int, double);
template __global__ void spring_chain<20>(double*, double*, int, int, double);

__global__ void ising_sweep(signed char* spins, const float* random, int n, float beta, int colour) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n || (x + y) % 2 != colour) return;
    int sum = spins[y * n + (x + 1) % n] + spins[y * n + (x + n - 1) % n] + spins[(y + 1) % n * n + x] + spins[(y + n - 1) % n * n + x];
    signed char s = spins[y * n + x];
    if (random[y * n + x] < expf(-2 * beta * sum * s)) spins[y * n + x] = -s;
}

template <int ASSETS>
__global__ void basket_paths(const float* spot, const float* vol, float* payoff, int steps, float strike, unsigned seed) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x, r = seed ^ t * 2654435761u;
    float price[ASSETS], average = 0;
    for (int a = 0; a < ASSETS; a++) price[a] = spot[a];
    for (int s = 0; s < steps; s++) {
#pragma unroll
        for (int a = 0; a < ASSETS; a++) {
            r ^= r << 13, r ^= r >> 17, r ^= r << 5;
            price[a] *= 1.0f + vol[a] * (r * 2.3283064e-10f - 0.5f);
            average += price[a];
        }
    }
    payoff[t] = fmaxf(average / (steps * ASSETS) - strike, 0.0f);
}
template __global__ void basket_paths<4>(const float*, const float*, float*, int, float, unsigned);
template __global__ void basket_paths<32>(const float*, const float*, float*, int, float, unsigned);

template <int N>
__global__ void thomas(const float* a, const float* b, const float* c, float* d, int systems) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= systems) return;
    float cp[N], dp[N];
    cp[0] = c[t] / b[t], dp[0] = d[t] / b[t];
#pragma unroll
    for (int i = 1; i < N; i++) {
        int at = i * systems + t;
        float m = __fdividef(1.0f, b[at] - a[at] * cp[i - 1]);
        cp[i] = c[at] * m, dp[i] = (d[at] - a[at] * dp[i - 1]) * m;
    }
    float x = 0;
#pragma unroll
    for (int i = N - 1; i >= 0; i--) d[i * systems + t] = x = dp[i] - cp[i] * x;
}
template __global__ void thomas<8>(const float*, const float*, const float*, float*, int);
template __global__ void thomas<32>(const float*, const float*, const float*, float*, int);
