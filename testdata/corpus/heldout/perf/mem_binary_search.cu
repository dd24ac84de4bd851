// Binary search in a small or a large table, with queries in random or in rising order.
#include "../../common.cuh"

constexpr int QUERIES = 1 << 19, RANGE = 1 << 24;

__global__ void setup_rising(int *p, int step) { p[thread_index()] = thread_index() * step; }

__global__ void search(const int *table, int n, const int *queries, int *out) {
    int key = queries[thread_index()], low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (table[middle] < key) low = middle + 1;
        else high = middle;
    }
    out[thread_index()] = low;
}

int main() {
    int *table = zeros<int>(1 << 22), *out = zeros<int>(QUERIES);
    int *shuffled = randoms<int>(QUERIES, RANGE), *rising = zeros<int>(QUERIES);
    setup_rising<<<QUERIES / 256, 256>>>(rising, RANGE / QUERIES);
    const int sizes[] = {1 << 12, 1 << 22};
    for (int n : sizes) {
        setup_rising<<<n / 256, 256>>>(table, RANGE / n);
        search<<<QUERIES / 256, 256>>>(table, n, shuffled, out);
        report("random", out, QUERIES);
        search<<<QUERIES / 256, 256>>>(table, n, rising, out);
        report("rising", out, QUERIES);
    }
}
