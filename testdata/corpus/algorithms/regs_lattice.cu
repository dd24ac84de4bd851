// What does a cap cost a lattice Boltzmann collision, in float and in double?
#include "../common.cuh"

template <class T, int Q, int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) collide(const T *in, T *out, int cells) {
    int c = thread_index();
    T f[Q], density = 0, ux = 0, uy = 0, uz = 0;
#pragma unroll
    for (int q = 0; q < Q; q++) {
        f[q] = in[q * cells + (c + q % 3 + q / 3 % 3 * 64) % cells] + (T)0.5;
        density += f[q];
        ux += f[q] * (q % 3 - 1);
        uy += f[q] * (q / 3 % 3 - 1);
        uz += f[q] * (q / 9 - 1);
    }
    ux /= density, uy /= density, uz /= density;
#pragma unroll
    for (int q = 0; q < Q; q++) {
        T along = ux * (q % 3 - 1) + uy * (q / 3 % 3 - 1) + uz * (q / 9 - 1);
        T settled = density / Q * (1 + 3 * along + (T)4.5 * along * along - (T)1.5 * (ux * ux + uy * uy + uz * uz));
        out[q * cells + c] = f[q] + (T)0.6 * (settled - f[q]);
    }
}

int main() {
    const int cells = 1 << 17, n = 27 * cells;
    float *in = fractions(n), *out = zeros<float>(n);
    collide<float, 9, 1><<<3 * cells / 256, 256>>>(in, out, 3 * cells);
    collide<float, 27, 1><<<cells / 256, 256>>>(in, out, cells);
    collide<float, 27, 8><<<cells / 256, 256>>>(in, out, cells);
    report("float", out, n);
    double *wide = randoms<double>(n, 1024, 1.0 / 1024), *wide_out = zeros<double>(n);
    collide<double, 27, 1><<<cells / 256, 256>>>(wide, wide_out, cells);
    collide<double, 27, 6><<<cells / 256, 256>>>(wide, wide_out, cells);
    report("double", wide_out, n);
}
