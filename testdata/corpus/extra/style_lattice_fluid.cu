// A lattice Boltzmann step and conjugate gradients, as a physics code writes them.
#include <cstdio>
#include <cstdlib>
#include <cmath>
#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

const unsigned int scale = 1, NX = 16 * scale, NY = NX, ndir = 9;
const size_t mem_size = sizeof(double) * NX * NY * ndir;
const double nu = 1.0 / 6.0, tau = 3.0 * nu + 0.5, u_max = 0.04 / scale;
__device__ const double w[ndir] = {4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36};
__constant__ signed char cx[] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
struct Settings { int steps; struct { double x, y; } force; };
__constant__ Settings settings;
__device__ double* d_energy;

__device__ __forceinline__ size_t field(unsigned x, unsigned y, unsigned d) { return NX * (NY * d + y) + x; }
__device__ double equilibrium(int d, double rho, double ux, double uy) { double cu = cx[d] * ux + cy[d] * uy; return w[d] * rho * (1 + 3 * cu + 4.5 * pow(cu, 2) - 1.5 * (ux * ux + uy * uy)); }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#else
__device__ double atomicAdd(double* a, double b) { return b; }
#endif

__global__ void init(double* f) {
    unsigned x = threadIdx.x, y = blockIdx.y;
    double kx = 2 * M_PI / NX, sx, cx_;
    sincos(kx * (x + .5), &sx, &cx_);
    for (int d = 0; d < ndir; d++) f[field(x, y, d)] = equilibrium(d, 1, -u_max * cx_ * sin(kx * (y + .5)), u_max * sx * cos(kx * (y + .5)));
}
__global__ void collide(const double* from, double* to, bool save) {
    unsigned x = threadIdx.x, y = blockIdx.y;
    double f[ndir], rho = 0, ux = 0, uy = 0;
    for (int d = 0; d < ndir; d++) { rho += f[d] = from[field((x + NX - cx[d]) % NX, (y + NY - cy[d]) % NY, d)]; ux += cx[d] * f[d]; uy += cy[d] * f[d]; }
    ux = ux / rho + settings.force.x; uy /= rho;
    for (int d = 0; d < ndir; d++) to[field(x, y, d)] = f[d] - (f[d] - equilibrium(d, rho, ux, uy)) / tau;
    if (save && !isnan(ux)) atomicAdd(d_energy, rho * (ux * ux + uy * uy));
}

int main() {
    double start = omp_get_wtime(), *f[2], *energy, e;
    size_t free_bytes, total_bytes;
    cudaMemGetInfo(&free_bytes, &total_bytes);
    Settings s = {8, {1e-4}};
    cudaMemcpyToSymbol(settings, &s, sizeof s);
    for (auto& p : f) cudaMalloc((void**)&p, mem_size);
    cudaMalloc(&energy, 8); cudaMemset(energy, 0, 8);
    cudaMemcpyToSymbol(d_energy, &energy, sizeof energy);
    dim3 grid(1, NY, 1), threads(NX, 1, 1);
    init<<<grid, threads>>>(f[0]);
    for (int n = 0; n < s.steps; n++) collide<<<grid, threads>>>(f[n % 2], f[1 - n % 2], n == s.steps - 1);
    cudaMemcpy(&e, energy, 8, cudaMemcpyDeviceToHost);
    double sum = 0;
    #pragma omp parallel for reduction(+:sum)
    for (int i = 1; i <= 100; i++) sum += 1.0 / i;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("energy %.6E, sum %.4lf, %d %d %d\n", e, sum, free_bytes < total_bytes, omp_get_wtime() > start, sysconf(_SC_NPROCESSORS_ONLN) > 0 && usage.ru_utime.tv_sec >= 0);
}
