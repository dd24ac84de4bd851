// More live values than a thread has registers.
// launch: grid=128 block=128 args=f32[65536],out:f32[16384],i32:64
__global__ void bench(GLOBAL const float* in, GLOBAL float* out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v[300];
#pragma unroll
    for (int k = 0; k < 300; k++) v[k] = in[i + 64 * k];
    for (int s = 0; s < steps; s++) {
        float x = in[i + s];
#pragma unroll
        for (int k = 0; k < 300; k++) v[k] = v[k] * x + v[(k + 7) % 300] * 0.25f;
    }
    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k < 300; k++) sum += v[k];
    out[i] = sum / (1.0f + sum);
}
