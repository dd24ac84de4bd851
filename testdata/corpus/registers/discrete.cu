// Kernels on integers, strings and graphs.

template <int LIMBS>
__global__ void big_square(unsigned* numbers, int count, int rounds) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned a[LIMBS], r[LIMBS];
    for (int i = 0; i < LIMBS; i++) a[i] = numbers[i * count + t];
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < LIMBS; i++) r[i] = 0;
#pragma unroll
        for (int i = 0; i < LIMBS; i++) {
            unsigned long long carry = 0;
#pragma unroll
            for (int j = 0; i + j < LIMBS; j++) {
                carry += (unsigned long long)a[i] * a[j] + r[i + j];
                r[i + j] = (unsigned)carry, carry >>= 32;
            }
        }
        for (int i = 0; i < LIMBS; i++) a[i] = r[i] | 1;
    }
    for (int i = 0; i < LIMBS; i++) numbers[i * count + t] = a[i];
}
template __global__ void big_square<4>(unsigned*, int, int);
template __global__ void big_square<16>(unsigned*, int, int);

template <int W>
__global__ void align_row(const char* reads, const char* genome, int* score, int length) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, row[W] = {}, best = 0;
    char read[W];
    for (int j = 0; j < W; j++) read[j] = reads[t * W + j];
    for (int i = 0; i < length; i++) {
        char g = genome[i];
        int diagonal = 0, left = 0;
#pragma unroll
        for (int j = 0; j < W; j++) {
            int v = max(max(diagonal + (read[j] == g ? 2 : -1), 0), max(row[j], left) - 1);
            diagonal = row[j], row[j] = left = v, best = max(best, v);
        }
    }
    score[t] = best;
}
template __global__ void align_row<12>(const char*, const char*, int*, int);
template __global__ void align_row<36>(const char*, const char*, int*, int);

__device__ unsigned long long rotl(unsigned long long x, int n) { return x << n | x >> (64 - n); }

template <int STREAMS>
__global__ void xoshiro(unsigned long long* state, unsigned long long* out, int draws) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long s[STREAMS][4], sum = 0;
    for (int k = 0; k < STREAMS; k++)
        for (int i = 0; i < 4; i++) s[k][i] = state[(t * STREAMS + k) * 4 + i];
    for (int d = 0; d < draws; d++)
#pragma unroll
        for (int k = 0; k < STREAMS; k++) {
            sum += rotl(s[k][0] + s[k][3], 23) + s[k][0];
            unsigned long long u = s[k][1] << 17;
            s[k][2] ^= s[k][0], s[k][3] ^= s[k][1], s[k][1] ^= s[k][2], s[k][0] ^= s[k][3], s[k][2] ^= u, s[k][3] = rotl(s[k][3], 45);
        }
    out[t] = sum;
}
template __global__ void xoshiro<1>(unsigned long long*, unsigned long long*, int);
template __global__ void xoshiro<4>(unsigned long long*, unsigned long long*, int);
template __global__ void xoshiro<10>(unsigned long long*, unsigned long long*, int);

__global__ void count_triangles(const int* starts, const int* targets, const int* sources, unsigned long long* total, int edges) {
    unsigned long long found = 0;
    for (int e = blockIdx.x * blockDim.x + threadIdx.x; e < edges; e += gridDim.x * blockDim.x) {
        int u = sources[e], v = targets[e], i = starts[u], j = starts[v];
        while (i < starts[u + 1] && j < starts[v + 1]) {
            int a = targets[i], b = targets[j];
            found += a == b, i += a <= b, j += b <= a;
        }
    }
    atomicAdd(total, found);
}

__global__ void relax_edges(const int* starts, const int* targets, const float* cost, int* distance, const int* frontier, int* next, int* length, int n, bool weighted) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= n) return;
    int u = frontier[t], own = distance[u];
    for (int e = starts[u]; e < starts[u + 1]; e++) {
        int d = own + (weighted ? (int)cost[e] : 1);
        if (atomicMin(&distance[targets[e]], d) > d) next[atomicAdd(length, 1)] = targets[e];
    }
}

__global__ void cuckoo_lookup(const unsigned long long* table, const unsigned* keys, unsigned* values, unsigned size, int n) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= n) return;
    unsigned key = keys[t], value = ~0u;
    for (unsigned way = 0; way < 4; way++) {
        unsigned long long entry = table[((key ^ key >> 15) * (0x9e3779b1u + 2 * way)) % size];
        if (entry >> 32 == key) { value = (unsigned)entry; break; }
    }
    values[t] = value;
}

template <int TILE>
__global__ void floyd_tiles(int* d, int n, int stage) {
    __shared__ int a[16 * TILE][16], b[16][16 * TILE];
    int x = blockIdx.x * 16 * TILE + threadIdx.x, y = blockIdx.y * 16 * TILE + threadIdx.y, best[TILE][TILE];
    for (int i = 0; i < TILE; i++) {
        a[threadIdx.y + 16 * i][threadIdx.x] = d[(y + 16 * i) * n + stage + threadIdx.x];
        b[threadIdx.y][threadIdx.x + 16 * i] = d[(stage + threadIdx.y) * n + x + 16 * i];
        for (int j = 0; j < TILE; j++) best[i][j] = d[(y + 16 * i) * n + x + 16 * j];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++) best[i][j] = min(best[i][j], a[threadIdx.y + 16 * i][k] + b[k][threadIdx.x + 16 * j]);
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++) d[(y + 16 * i) * n + x + 16 * j] = best[i][j];
}
template __global__ void floyd_tiles<2>(int*, int, int);
template __global__ void floyd_tiles<6>(int*, int, int);

__global__ void base64(const unsigned char* in, char* out, int groups) {
    const char* alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int g = blockIdx.x * blockDim.x + threadIdx.x; g < groups; g += blockDim.x * gridDim.x) {
        unsigned bits = in[3 * g] << 16 | in[3 * g + 1] << 8 | in[3 * g + 2];
        for (int i = 0; i < 4; i++) out[4 * g + i] = alphabet[bits >> (18 - 6 * i) & 63];
    }
}

__global__ void queens(const unsigned* starts, unsigned* solutions, int n) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, depth = 0;
    unsigned columns[16], left[16], right[16], open[16], all = (1u << n) - 1, found = 0;
    columns[0] = starts[3 * t], left[0] = starts[3 * t + 1], right[0] = starts[3 * t + 2], open[0] = all & ~(columns[0] | left[0] | right[0]);
    while (depth >= 0) {
        if (!open[depth]) { depth--; continue; }
        unsigned bit = open[depth] & -open[depth];
        open[depth] ^= bit;
        if ((columns[depth] | bit) == all) { found++; continue; }
        columns[depth + 1] = columns[depth] | bit, left[depth + 1] = (left[depth] | bit) << 1, right[depth + 1] = (right[depth] | bit) >> 1;
        depth++;
        open[depth] = all & ~(columns[depth] | left[depth] | right[depth]);
    }
    solutions[t] = found;
}

template <int HASHES>
__global__ void min_hash(const unsigned* tokens, const int* starts, unsigned* signature, int documents) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= documents) return;
    unsigned least[HASHES];
    for (int h = 0; h < HASHES; h++) least[h] = ~0u;
    for (int i = starts[t]; i < starts[t + 1]; i++)
#pragma unroll
        for (int h = 0; h < HASHES; h++) {
            unsigned x = (tokens[i] + h * 0x9e3779b9u) * 0x85ebca6bu;
            least[h] = min(least[h], x ^ x >> 13);
        }
    for (int h = 0; h < HASHES; h++) signature[h * documents + t] = least[h];
}
template __global__ void min_hash<8>(const unsigned*, const int*, unsigned*, int);
template __global__ void min_hash<64>(const unsigned*, const int*, unsigned*, int);

__global__ void run_lengths(const int* in, int* values, int* lengths, int* counts, int chunk) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, runs = 0, length = 1;
    in += t * chunk;
    for (int i = 1; i < chunk; i++) {
        if (in[i] == in[i - 1]) { length++; continue; }
        values[t * chunk + runs] = in[i - 1], lengths[t * chunk + runs++] = length, length = 1;
    }
    counts[t] = runs;
}
