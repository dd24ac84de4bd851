// Life on bit-packed rows and the n-queens count, from hobby projects.
#include <bitset>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>

using Row = std::uint32_t;
constexpr std::size_t kRows = 8;
struct Board { Row rows[kRows]; __host__ __device__ Row& operator()(int y) { return rows[(y + kRows) % kRows]; } };

__device__ static inline void add(Row bit, Row (&count)[3]) { for (Row& c : count) { Row carry = c & bit; c ^= bit; bit = carry; } }
__global__ void step(Board* __restrict from, Board* __restrict to) {
    Row count[3]{};
    const int y = threadIdx.x;
    for (int dy : {-1, 0, 1}) {
        Row r = (*from)(y + dy);
        add(__funnelshift_l(r, r, 1), count);
        add(r >> 1 | r << 31, count);
        if (dy) add(r, count);
    }
    (*to)(y) = count[1] & compl count[2] & (count[0] bitor from->operator()(y));
}

template <int N> __global__ void queens(unsigned long long* total) {
    struct Frame { unsigned columns, left, right, options; } stack[N];
    constexpr unsigned all = (1u << N) - 1;
    unsigned first = 1u << threadIdx.x, found = 0;
    stack[0] = {0, 0, 0, first};
    for (int depth = 0; depth >= 0;) {
        Frame& f = stack[depth];
        if (!f.options) { --depth; continue; }
        unsigned bit = f.options & -f.options;
        f.options -= bit;
        Frame next = {f.columns | bit, (f.left | bit) << 1, (f.right | bit) >> 1};
        next.options = all & ~(next.columns | next.left | next.right);
        next.columns == all ? (void)++found : (void)(stack[++depth] = next);
    }
    found = __reduce_add_sync(all, found);
    if (threadIdx.x == 0) *total = found;
}

int main() {
    Board h{{0b010, 0b100, 0b111}}, *a, *b;
    cudaMalloc(&a, sizeof(Board)); cudaMalloc(&b, sizeof(Board));
    cudaMemcpy(a, &h, sizeof h, cudaMemcpyHostToDevice);
    for (auto generation = 0u; generation != 12; ++generation) { step<<<1, kRows>>>(a, b); std::swap(a, b); }
    cudaMemcpy(&h, a, sizeof h, cudaMemcpyDeviceToHost);
    for (Row r : h.rows) std::cout << std::bitset<12>(r).to_string('.', '#') << '\n';
    unsigned long long *total;
    cudaMallocHost(&total, sizeof *total);
    queens<8><<<1, 8>>>(total);
    cudaDeviceSynchronize();
    std::cout << *total << " ways" << std::endl;
}
