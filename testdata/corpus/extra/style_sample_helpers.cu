// The helper headers of NVIDIA's samples.
#include <helper_cuda.h>
#include <helper_functions.h>
#include <helper_math.h>

__global__ void shade(float4* out) {
    float3 n = normalize(make_float3(threadIdx.x, 1, 2)), light = make_float3(make_float2(1, 2), 3) / -4.0f;
    float3 r = reflect(light, n) * 2 + cross(n, light);
    int2 cell = make_int2(floorf(make_float2(r))) + 3;
    r *= clamp(lerp(n, fabs(r), 0.25f), 0.2f, 0.9f);
    out[threadIdx.x] = make_float4(fmaxf(r, fracf(light)), dot(n, light) + length(r) + cell.x * cell.y) - smoothstep(0.0f, 2.0f, n.x);
}

int main(int argc, char** argv) {
    const char* options[] = {"sample", "--size=4", "-quiet", "--scale=1.5"};
    int device = findCudaDevice(argc, (const char**)argv), n = getCmdLineArgumentInt(4, options, "size");
    printf("%d %d %d %.1f %d\n", device, n, checkCmdLineFlag(4, options, "quiet"), getCmdLineArgumentFloat(4, options, "scale"), _ConvertSMVer2Cores(8, 6));
    StopWatchInterface* timer = NULL;
    sdkCreateTimer(&timer);
    sdkStartTimer(&timer);
    float4 *d, h[4];
    checkCudaErrors(cudaMalloc(&d, sizeof h));
    shade<<<1, n>>>(d);
    getLastCudaError("shade failed");
    checkCudaErrors(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost));
    sdkStopTimer(&timer);
    for (float4 v : h) printf("%.4f %.4f %.4f %.4f\n", v.x, v.y, v.z, v.w);
    printf("%d %d %d\n", sdkGetTimerValue(&timer) > 0, compareData(&h[0].x, &h[1].x, 4, 0.01f, 0.0f), sdkCompareL2fe(&h[2].x, &h[2].x, 4, 1e-6f));
    sdkDeleteTimer(&timer);
    checkCudaErrors(cudaSetDevice(5));
}
