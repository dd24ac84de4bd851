// Launches of the sizes that courses use, for checking the model under --sample.
#include "../common.cuh"

__global__ void matmul(const float *a, const float *b, float *c, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

template <int T>
__global__ void matmul_tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float as[T][T], bs[T][T];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * T + tx, y = blockIdx.y * T + ty;
    float sum = 0;
    for (int start = 0; start < n; start += T) {
        as[ty][tx] = a[y * n + start + tx];
        bs[ty][tx] = b[(start + ty) * n + x];
        __syncthreads();
        for (int k = 0; k < T; k++) sum += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    c[y * n + x] = sum;
}

__global__ void jacobi(const float *u, float *v, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) v[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
}

__global__ void transpose(const float *in, float *out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * n + y] = in[y * n + x];
}

__global__ void add(const float *a, const float *b, float *c, int n) {
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}

__global__ void attract(const float4 *body, float *out, int n) {
    float4 me = body[thread_index()];
    float sum = 0;
    for (int j = 0; j < n; j++) {
        float dx = body[j].x - me.x, dy = body[j].y - me.y, dz = body[j].z - me.z;
        sum += body[j].w * rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    }
    out[thread_index()] = sum;
}

int main() {
    const int n = 8192;
    float *a = zeros<float>(n * n), *b = zeros<float>(n * n), *c = zeros<float>(n * n);
    for (int side = 2048; side <= n; side *= 4) {
        matmul<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, b, c, side);
        matmul<<<dim3(side / 32, side / 32), dim3(32, 32)>>>(a, b, c, side);
        matmul_tiled<16><<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, b, c, side);
        matmul_tiled<32><<<dim3(side / 32, side / 32), dim3(32, 32)>>>(a, b, c, side);
    }
    jacobi<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(a, c, n);
    transpose<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, c, n);
    transpose<<<dim3(n / 32, n / 32), dim3(32, 32)>>>(a, c, n);
    add<<<n * n / 256, 256>>>(a, b, c, n * n);
    add<<<1024, 256>>>(a, b, c, n * n);
    add<<<1, 256>>>(a, b, c, 1 << 20);
    add<<<1, 1>>>(a, b, c, 1 << 18);
    attract<<<256, 256>>>((float4 *)a, c, 65536);
}
