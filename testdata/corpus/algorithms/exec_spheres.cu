// What do a ray tracer's tests cost, with the scene in global, constant or shared memory?
#include "../common.cuh"

constexpr int SPHERES = 64, SIDE = 512;
__constant__ float4 constant_scene[SPHERES];

template <int WHERE, class T>
__global__ void render(const float4 *scene, float *image) {
    __shared__ float4 shared_scene[SPHERES];
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, t = threadIdx.y * 16 + threadIdx.x;
    if (WHERE == 2) {
        if (t < SPHERES) shared_scene[t] = scene[t];
        __syncthreads();
    }
    T nearest = -1e9f, shade = 0, px = (T)x / SIDE, py = (T)y / SIDE;
    for (int i = 0; i < SPHERES; i++) {
        float4 s = WHERE == 0 ? scene[i] : WHERE == 1 ? constant_scene[i] : shared_scene[i];
        T dx = px - s.x, dy = py - s.y, radius = s.w * 0.25f + 0.05f;
        if (dx * dx + dy * dy < radius * radius) {
            T dz = sqrt(radius * radius - dx * dx - dy * dy);
            if (dz + s.z > nearest) {
                nearest = dz + s.z;
                shade = dz / radius;
            }
        }
    }
    image[y * SIDE + x] = shade;
}

int main() {
    float4 *scene = (float4 *)fractions(4 * SPHERES);
    float *image = zeros<float>(SIDE * SIDE);
    cudaMemcpyToSymbol(constant_scene, scene, sizeof constant_scene, 0, cudaMemcpyDeviceToDevice);
    dim3 grid(SIDE / 16, SIDE / 16), block(16, 16);
    render<0, float><<<grid, block>>>(scene, image);
    render<1, float><<<grid, block>>>(scene, image);
    render<2, float><<<grid, block>>>(scene, image);
    render<2, double><<<grid, block>>>(scene, image);
    report("image", image, SIDE * SIDE);
}
