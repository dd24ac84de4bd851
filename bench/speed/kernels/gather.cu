// Rows of different lengths that gather from a vector, as in a sparse product.
// launch: grid=2048 block=128 args=u32[4194304],f32[65536],out:f32[262144]
__global__ void bench(GLOBAL const unsigned* columns, GLOBAL const float* x, GLOBAL float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, first = row * 16;
    float sum = 0.0f;
    for (int j = first, end = first + 8 + columns[first] % 9; j < end; j++) sum += x[columns[j] & 65535];
    y[row] = sum;
}
