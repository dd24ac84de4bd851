// Breadth-first search and a hash table, as student projects write them.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <climits>
#include <iostream>
#include <queue>
#include <vector>
#include <cuComplex.h>
#include <math_constants.h>
using std::cout; using std::endl; using std::vector;

#define LOG(fmt, ...) printf("[%s] " fmt "\n", __FUNCTION__, ##__VA_ARGS__)
#define CUDA_1D_LOOP(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
typedef unsigned long long int ull;
typedef enum { UNSEEN = -1, SOURCE } Level;
typedef struct Edge { int to; struct Edge *next; } Edge, *EdgeList;
struct __attribute__((packed)) Header { char tag[2]; int size; };
#pragma pack(push, 2)
struct Bitmap { short type; unsigned size; };
#pragma pack(pop)

struct Graph {
    int n, *offsets, *targets;
    Graph(const vector<EdgeList> &lists);
    __host__ __device__ int degree(int v) const { return offsets[v + 1] - offsets[v]; }
};
Graph::Graph(const vector<EdgeList> &lists) : n(lists.size()) {
    vector<int> flat;
    cudaHostAlloc(&offsets, (n + 1) * sizeof(int), cudaHostAllocMapped);
    for (int v = offsets[0] = 0; v < n; offsets[++v] = flat.size())
        for (Edge *e = lists[v]; e != NULL; e = e->next) flat.push_back(e->to);
    cudaMalloc((void **)&targets, flat.size() * sizeof(int));
    cudaMemcpy(targets, &flat.front(), flat.size() * sizeof(int), cudaMemcpyHostToDevice);
}

__device__ __managed__ int queued;
__global__ void expand(Graph g, int *level, const int *frontier, int size, int *next, int depth) {
    CUDA_1D_LOOP(i, size)
        for (int k = 0, v = frontier[i]; k < g.degree(v); k++) {
            int u = g.targets[g.offsets[v] + k];
            if (atomicCAS(&level[u], UNSEEN, depth) == UNSEEN) next[atomicAdd(&queued, 1)] = u;
        }
}

static const ull kEmpty = ULLONG_MAX;
__device__ static __inline__ unsigned mix(ull k) { k ^= k >> 33; k *= 0xff51afd7ed558ccdULL; return k ^ k >> 33; }
__global__ void insert(ull *keys, unsigned *counts, const int *level, int n) {
    CUDA_1D_LOOP(i, n)
        for (unsigned slot = mix(level[i]) & 63; ; slot = (slot + 1) & 63) {
            ull seen = atomicCAS(keys + slot, kEmpty, (ull)level[i]);
            if (seen == kEmpty || seen == level[i]) { atomicInc(counts + slot, UINT_MAX); break; }
        }
}
__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
__global__ void odds() {
    cuFloatComplex z = make_cuFloatComplex(cospif(0.25f), sinf(CUDART_PI_F / 4));
    char word[] = "gpu";
    for (char *c = word; *c; ++c) *c -= 32;
    LOG("%s %d %.3f %.3f", word, fib(10), cuCimagf(cuCmulf(z, z)), cuCabsf(z));
#if __CUDA_ARCH__ >= 700
    LOG("done");
#endif
}

int main() {
    const int n = 300;
    vector<EdgeList> lists(n, (EdgeList)0);
    for (int v = 0; v < n; v++)
        for (int to : {(v * 2 + 1) % n, (v + 7) % n}) lists[v] = new Edge{to, lists[v]};
    Graph g(lists);
    int *level, *queues[2], source = SOURCE;
    cudaMalloc(&level, n * sizeof(int));
    for (auto &q : queues) cudaMalloc(&q, n * sizeof(int));
    cudaMemset(level, 0xff, n * sizeof(int));
    cudaMemcpy(level, &source, 4, cudaMemcpyHostToDevice);
    cudaMemset(queues[0], 0, 4);
    for (int depth = 1, size = 1; size; size = queued, depth++) {
        queued = 0;
        expand<<<2, 32>>>(g, level, queues[~depth & 1], size, queues[depth & 1], depth);
        cudaDeviceSynchronize();
        cout << queued << (queued ? ' ' : '\n');
    }
    ull *keys; unsigned *counts;
    cudaMallocManaged(&keys, 64 * sizeof(ull)); cudaMallocManaged(&counts, 64 * sizeof(unsigned));
    memset(keys, -1, 64 * sizeof(ull)); memset(counts, 0, 64 * sizeof(unsigned));
    insert<<<3, 64>>>(keys, counts, level, n);
    odds<<<1, 1>>>();
    cudaDeviceSynchronize();
    for (ull want = 0; want < 12; want++) for (int s = 0; s < 64; s++) if (keys[s] == want) cout << want << ':' << counts[s] << ' ';
    cout << sizeof(Header) << ' ' << sizeof(Bitmap) << endl;
    LOG("%d vertices", g.n);
}
