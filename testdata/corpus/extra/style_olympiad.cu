// Competitive-programming habits carried over to the GPU.
#include <bits/stdc++.h>
using namespace std;
#define ll long long
#define rep(i, a, b) for (int i = (a); i < (int)(b); ++i)
#define all(x) (x).begin(), (x).end()
#define pb push_back
typedef pair<int, int> pii;
using vi = vector<int>;
const int N = 24, INF = 1e9 + 7;
int dist[N][N];

__global__ void relax(int (*d)[N], int k) {
    int i = threadIdx.y, j = threadIdx.x;
    int through = d[i][k] < INF && d[k][j] < INF ? d[i][k] + d[k][j] : INF;
    if (through < d[i][j]) d[i][j] = through;
}
__global__ void sieve(bool* composite, unsigned ll* count, ll n) {
    for (ll p = 2 + threadIdx.x; p * p <= n; p += blockDim.x) for (ll m = p * p; m <= n; m += p) composite[m] = true;
    __syncthreads();
    for (ll p = 2 + threadIdx.x; p <= n; p += blockDim.x) if (!composite[p]) atomicAdd(count, 1ULL);
}
struct Edge { int u, v, w; bool operator<(const Edge& o) const { return tie(w, u, v) < tie(o.w, o.u, o.v); } };
struct DSU { vi p; DSU(int n) : p(n, -1) {} int find(int x) { return p[x] < 0 ? x : p[x] = find(p[x]); } bool join(int a, int b) { if ((a = find(a)) == (b = find(b))) return 0; p[a] = b; return 1; } };

signed main() {
    ios_base::sync_with_stdio(false); cin.tie(NULL); cout.tie(0);
    mt19937 rng(5);
    vector<Edge> edges;
    fill(&dist[0][0], &dist[0][0] + N * N, INF);
    rep(i, 0, N) dist[i][i] = 0;
    rep(e, 0, 60) { int u = rng() % N, v = rng() % N, w = rng() % 20 + 1; if (u ^ v) { edges.pb({u, v, w}); dist[u][v] = dist[v][u] = min(dist[u][v], w); } }
    int (*d)[N];
    cudaMalloc(&d, sizeof dist);
    cudaMemcpy(d, dist, sizeof dist, cudaMemcpyHostToDevice);
    rep(k, 0, N) relax<<<1, dim3(N, N)>>>(d, k);
    cudaMemcpy(dist, d, sizeof dist, cudaMemcpyDeviceToHost);
    set<pii> far;
    rep(j, 0, N) far.insert(make_pair(-dist[0][j], j));
    cout << far.begin()->second << " " << prev(far.end())->first << " " << *max_element(dist[3], dist[3] + N) << " " << __gcd(36, 120) << "\n";
    sort(all(edges));
    DSU dsu(N); ll total = 0;
    for (auto [u, v, w] : edges) total += dsu.join(u, v) * w;
    map<int, vi> byWeight;
    for (auto& e : edges) byWeight[e.w % 3].emplace_back(e.u);
    for (auto& kv : byWeight) { sort(kv.second.rbegin(), kv.second.rend()); cout << kv.first << ":" << kv.second[0] << "," << kv.second.size() << " "; }
    bool* composite; unsigned ll* count;
    cudaMalloc(&composite, 2001); cudaMemset(composite, false, 2001); cudaMallocManaged(&count, 8); *count = 0;
    sieve<<<1, 32>>>(composite, count, 2e3);
    cudaDeviceSynchronize();
    cout << total << " " << *count << " " << __builtin_clzll(*count) << " " << (int)log2(1024) << " " << __lg(40) << " " << setprecision(10) << acos(-1.0L) << endl;
}
