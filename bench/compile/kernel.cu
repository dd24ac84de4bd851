// One step of attention over tiles: about a hundred lines of device code.
constexpr int TILE = 16, DEPTH = 32;

struct Row {
    float top, total;
    __device__ Row merged(Row other) const {
        float both = fmaxf(top, other.top);
        return {both, total * __expf(top - both) + other.total * __expf(other.top - both)};
    }
};

template <int WIDTH> __device__ Row reduce(Row row) {
#pragma unroll
    for (int step = WIDTH / 2; step > 0; step /= 2) {
        Row other;
        other.top = __shfl_xor_sync(0xffffffff, row.top, step, WIDTH);
        other.total = __shfl_xor_sync(0xffffffff, row.total, step, WIDTH);
        row = row.merged(other);
    }
    return row;
}

template <int ROWS, int COLUMNS> struct Tile {
    float cell[ROWS][COLUMNS + 1];

    __device__ void load(const float* from, int first, int rows) {
        int rank = threadIdx.y * blockDim.x + threadIdx.x;
        for (int i = rank; i < ROWS * COLUMNS; i += blockDim.x * blockDim.y) {
            int row = i / COLUMNS;
            int column = i % COLUMNS;
            cell[row][column] = first + row < rows ? from[(first + row) * COLUMNS + column] : 0.0f;
        }
    }
};

__device__ unsigned hash(unsigned x) {
    x ^= x >> 16;
    x *= 0x7feb352du;
    x ^= x >> 15;
    x *= 0x846ca68bu;
    return x ^ x >> 16;
}

__device__ bool dropped(int row, int column, unsigned seed, float rate) {
    unsigned bits = hash(hash(row + seed) + column);
    return (bits >> 8) * (1.0f / 16777216) < rate;
}

__global__ void attend(const float* __restrict__ queries, const float* __restrict__ keys,
                       const float* __restrict__ values, float* __restrict__ out,
                       int n, bool causal, unsigned seed, float rate) {
    __shared__ Tile<TILE, DEPTH> q, k, v;
    __shared__ float weights[TILE][TILE + 1];

    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.x * TILE + y;
    const float scale = rsqrtf(DEPTH);
    q.load(queries, blockIdx.x * TILE, n);

    Row running = {-1e30f, 0};
    float sums[DEPTH / TILE] = {};
    for (int first = 0; first < n; first += TILE) {
        k.load(keys, first, n);
        v.load(values, first, n);
        __syncthreads();

        float score = 0;
#pragma unroll
        for (int d = 0; d < DEPTH; d++) {
            score += q.cell[y][d] * k.cell[x][d];
        }
        score *= scale;
        if (first + x >= n || (causal && first + x > row)) {
            score = -1e30f;
        }

        Row next = running.merged(reduce<TILE>({score, 1}));
        float weight = expf(score - next.top);
        if (dropped(row, first + x, seed, rate)) {
            weight = 0;
        }
        weights[y][x] = weight / (1 - rate);
        __syncthreads();

        float fade = expf(running.top - next.top);
        for (int part = 0; part < DEPTH / TILE; part++) {
            sums[part] *= fade;
            for (int j = 0; j < TILE; j++) {
                sums[part] += weights[y][j] * v.cell[j][part * TILE + x];
            }
        }
        running = next;
        __syncthreads();
    }

    if (row < n) {
        for (int part = 0; part < DEPTH / TILE; part++) {
            out[row * DEPTH + part * TILE + x] = sums[part] / running.total;
        }
    }
}
