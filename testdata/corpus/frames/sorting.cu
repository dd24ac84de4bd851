// Sorting, selection and searching in private arrays of several sizes.
#define ARGS const float* in, float* out, int n
#define THREAD int t = blockIdx.x * blockDim.x + threadIdx.x
#define SIZES(k) template __global__ void k<4>(ARGS); template __global__ void k<6>(ARGS); template __global__ void k<9>(ARGS); \
    template __global__ void k<16>(ARGS); template __global__ void k<25>(ARGS); template __global__ void k<32>(ARGS); template __global__ void k<64>(ARGS);

template <int N> __global__ void insertion(ARGS) {
    THREAD;
    float a[N];
    for (int i = 0; i < N; i++) a[i] = in[i * n + t];
    for (int i = 1; i < N; i++) {
        float key = a[i];
        int j = i - 1;
        while (j >= 0 && a[j] > key) { a[j + 1] = a[j]; j--; }
        a[j + 1] = key;
    }
    for (int i = 0; i < N; i++) out[i * n + t] = a[i];
}
SIZES(insertion)

template <int N> __global__ void bubble(ARGS) {
    THREAD;
    float a[N];
    for (int i = 0; i < N; i++) a[i] = in[i * n + t];
    for (int i = 0; i < N - 1; i++)
        for (int j = 0; j < N - 1 - i; j++)
            if (a[j] > a[j + 1]) { float x = a[j]; a[j] = a[j + 1]; a[j + 1] = x; }
    out[t] = a[N / 2];
}
SIZES(bubble)

template <int N> __global__ void selection(ARGS) {
    THREAD;
    float a[N];
    for (int i = 0; i < N; i++) a[i] = in[i * n + t];
    for (int i = 0; i <= N / 2; i++) {
        int least = i;
        for (int j = i + 1; j < N; j++) if (a[j] < a[least]) least = j;
        float x = a[i]; a[i] = a[least]; a[least] = x;
    }
    out[t] = a[N / 2];
}
SIZES(selection)

template <int N> __global__ void odd_even(ARGS) {
    THREAD;
    float a[N];
    for (int i = 0; i < N; i++) a[i] = in[i * n + t];
    for (int pass = 0; pass < N; pass++)
        for (int j = pass & 1; j + 1 < N; j += 2) {
            float low = fminf(a[j], a[j + 1]), high = fmaxf(a[j], a[j + 1]);
            a[j] = low; a[j + 1] = high;
        }
    for (int i = 0; i < N; i++) out[i * n + t] = a[i];
}
SIZES(odd_even)

template <int N> __global__ void nearest(ARGS) {
    THREAD;
    float best[N], x = in[t];
    int who[N];
    for (int i = 0; i < N; i++) { best[i] = 1e30f; who[i] = -1; }
    for (int p = 0; p < n; p++) {
        float d = (in[p] - x) * (in[p] - x);
        if (d < best[N - 1]) {
            int j = N - 1;
            for (; j > 0 && best[j - 1] > d; j--) { best[j] = best[j - 1]; who[j] = who[j - 1]; }
            best[j] = d; who[j] = p;
        }
    }
    for (int i = 0; i < N; i++) out[i * n + t] = best[i] + who[i];
}
SIZES(nearest)

template <int N> __global__ void top_by_swaps(ARGS) {
    THREAD;
    float best[N];
    for (int i = 0; i < N; i++) best[i] = -1e30f;
    for (int p = 0; p < n; p++) {
        float v = in[p * n + t];
        for (int i = 0; i < N; i++) if (v > best[i]) { float old = best[i]; best[i] = v; v = old; }
    }
    for (int i = 0; i < N; i++) out[i * n + t] = best[i];
}
SIZES(top_by_swaps)

template <int N> __global__ void bisect(ARGS) {
    THREAD;
    float edge[N], x = out[t];
    for (int i = 0; i < N; i++) edge[i] = in[i * n + t];
    int low = 0, high = N - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (edge[middle] < x) low = middle + 1; else high = middle;
    }
    out[t] = low;
}
SIZES(bisect)

template <int N> __global__ void first_above(ARGS) {
    THREAD;
    float a[N], x = out[t];
    for (int i = 0; i < N; i++) a[i] = in[i * n + t];
    int found = -1;
    for (int i = 0; i < N; i++) if (a[i] > x) { found = i; break; }
    out[t] = found;
}
SIZES(first_above)

template <int N> __global__ void compact(ARGS) {
    THREAD;
    float kept[N], sum = 0;
    int count = 0;
    for (int i = 0; i < N; i++) { float v = in[i * n + t]; if (v > 0) kept[count++] = v; }
    for (int i = 0; i < count; i++) sum = sum * 0.5f + kept[i];
    out[t] = sum;
}
SIZES(compact)

template <int N> __global__ void votes(ARGS) {
    THREAD;
    int count[N] = {};
    for (int p = 0; p < n; p++) count[(int)in[p * n + t]]++;
    int winner = 0;
    for (int i = 1; i < N; i++) if (count[i] > count[winner]) winner = i;
    out[t] = winner;
}
SIZES(votes)

template <int N> __global__ void tree_walk(ARGS) {
    THREAD;
    int stack[N], depth = 0;
    float sum = 0, x = out[t];
    stack[depth++] = 0;
    while (depth > 0) {
        int node = stack[--depth];
        sum += in[node];
        if (2 * node + 2 < n && depth + 2 <= N) {
            if (in[2 * node + 1] < x) stack[depth++] = 2 * node + 1;
            if (in[2 * node + 2] < x) stack[depth++] = 2 * node + 2;
        }
    }
    out[t] = sum;
}
SIZES(tree_walk)

template <int N> __global__ void shuffle_deck(ARGS) {
    THREAD;
    unsigned char deck[N];
    unsigned state = t;
    for (int i = 0; i < N; i++) deck[i] = i;
    for (int i = N - 1; i > 0; i--) {
        state = state * 1664525u + 1013904223u;
        int j = (state >> 16) % (i + 1);
        unsigned char x = deck[i]; deck[i] = deck[j]; deck[j] = x;
    }
    out[t] = deck[0] + deck[N - 1];
}
SIZES(shuffle_deck)
