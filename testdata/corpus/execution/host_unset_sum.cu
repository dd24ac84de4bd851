// Host code adds up an array that it has only partly filled.
#include <cstdlib>
int main(int argc, char**) {
    int *a = (int*)malloc(40), sum = 0;
    for (int i = 0; i < 8 + argc; i++) a[i] = i;
    for (int i = 0; i < 10; i++) sum += a[i]; // expect: uninitialized
    return sum == 1;
}
