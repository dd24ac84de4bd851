// Host code recurses without a base case.
int depth(int n) {
    return n == -1 ? 0 : depth(n + 2) * 3 + depth(n + 4); // expect: stack-overflow
}
int main(int argc, char**) { return depth(argc + 1); }
