// Blocks of one thread.
// launch: grid=262144 block=1 args=f32[4194304],out:f32[262144],i32:16
__global__ void bench(GLOBAL const float* in, GLOBAL float* out, int n) {
    float sum = 0.0f;
    for (int k = 0; k < n; k++) sum += in[blockIdx.x * n + k];
    out[blockIdx.x] = sum;
}
