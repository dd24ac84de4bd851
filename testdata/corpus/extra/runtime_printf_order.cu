// A kernel's output appears when the host waits for it, not when it is launched.
#include <stdio.h>

__global__ void say(int n) { printf("kernel %d\n", n); }

int main(void) {
    int *d, h = 0;
    cudaEvent_t done;
    cudaStream_t stream;
    cudaMalloc(&d, sizeof h);
    cudaEventCreate(&done);
    cudaStreamCreate(&stream);
    say<<<1, 1>>>(1);
    printf("host after 1\n");
    cudaDeviceSynchronize();
    printf("host synchronised\n");
    say<<<1, 2>>>(2);
    printf("host after 2\n");
    say<<<1, 1>>>(3);
    printf("host after 3\n");
    cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("host copied\n");
    say<<<1, 1, 0, stream>>>(4);
    cudaEventRecord(done, stream);
    cudaEventSynchronize(done);
    printf("host saw the event\n");
    say<<<1, 1, 0, stream>>>(5);
    cudaStreamSynchronize(stream);
    printf("host saw the stream\n");
    say<<<1, 1>>>(6);
    cudaFree(d);
    printf("host freed\n");
    cudaDeviceSynchronize();
    say<<<1, 1>>>(7);
    cudaDeviceReset();
    printf("host reset\n");
    return 0;
}
