// Timers, queries and callbacks around work that takes a known time.
#include <chrono>
#include <cstdio>

__global__ void churn(float* x, int steps) {
    float v = threadIdx.x;
    for (int i = 0; i < steps; i++) v = v * 0.5f + 1;
    x[threadIdx.x] = v;
}
void CUDART_CB announce(void* text) { printf("%s\n", (const char*)text); }

template <class Work> float timed(Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start); cudaEventCreate(&stop);
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float ms;
    cudaEventElapsedTime(&ms, start, stop);
    return ms;
}

int main() {
    const int steps = 200000;
    float* d;
    cudaStream_t s[2];
    cudaMalloc(&d, 64 * sizeof(float));
    for (auto& stream : s) cudaStreamCreate(&stream);
    churn<<<1, 32>>>(d, 1);
    cudaDeviceSynchronize();

    churn<<<1, 32, 0, s[0]>>>(d, steps);
    printf("busy: %s\n", cudaGetErrorName(cudaStreamQuery(s[0])));
    printf("last: %s\n", cudaGetErrorName(cudaGetLastError()));
    printf("other: %s\n", cudaGetErrorName(cudaStreamQuery(s[1])));
    while (cudaStreamQuery(s[0]) == cudaErrorNotReady) {}
    cudaLaunchHostFunc(s[0], announce, (void*)"called back");
    cudaStreamSynchronize(s[0]);

    float one = timed([&] { churn<<<1, 32>>>(d, steps); });
    float serial = timed([&] { for (int i = 0; i < 2; i++) churn<<<1, 32, 0, s[0]>>>(d + 32 * i, steps); });
    float beside = timed([&] { for (int i = 0; i < 2; i++) churn<<<1, 32, 0, s[i]>>>(d + 32 * i, steps); });
    printf("one stream takes %.0f times as long, two take %.0f\n", serial / one, beside / one);
}
