// Transcendental functions.
// launch: grid=8192 block=256 args=f32[2097152],out:f32[2097152]
__global__ void bench(GLOBAL const float* in, GLOBAL float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i];
    out[i] = expf(-x * x) * cosf(9.0f * x) + logf(1.0f + x) + tanhf(sinf(x)) / sqrtf(x + 2.0f);
}
