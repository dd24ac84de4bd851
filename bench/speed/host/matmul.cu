// A reference product of matrices that rand has filled.
#include <cstdio>
#include <cstdlib>
#include <vector>
int main() {
    const int n = 600;
    std::vector<float> a(n * n), b(n * n), c(n * n);
    for (int i = 0; i < n * n; i++) a[i] = rand() / (float)RAND_MAX, b[i] = rand() / (float)RAND_MAX;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    printf("%.2f\n", c[n * n / 3]);
}
