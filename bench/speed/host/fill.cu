// Filling with rand, and checking the result as a test of a kernel would.
#include <cmath>
#include <cstdio>
#include <cstdlib>
int main() {
    const int n = 1 << 23;
    float *x = (float*)malloc(n * sizeof(float)), *y = (float*)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++) x[i] = rand() / (float)RAND_MAX, y[i] = rand() % 100;
    double error = 0;
    for (int r = 0; r < 4; r++)
        for (int i = 0; i < n; i++) {
            y[i] = 0.5f * y[i] + x[i];
            if (fabs(y[i] - 1.0f) > error) error = fabs(y[i] - 1.0f);
        }
    printf("%.3f\n", error);
}
