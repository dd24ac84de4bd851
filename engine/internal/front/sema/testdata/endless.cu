// Recursion without an end stops at the limit, and points at its start.
template <int N> int down() { return down<N - 1>(); }
int main() { return down<3>(); }  // error: nests templates more than 900 deep
