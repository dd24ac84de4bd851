// Hashing and bit twiddling, as password-search exercises write them.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <ctype.h>
#include <inttypes.h>

#define ROTR(x, n) (((x) >> (n)) | ((x) << (32 - (n))))
#define STR_(x) #x
#define STR(x) STR_(x)
#define ROUNDS 8
typedef uint8_t byte;
typedef struct { byte data[16]; uint32_t length; uint32_t state[4]; } CTX;
static __device__ __constant__ uint32_t k[ROUNDS] = {0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5};
__constant__ char alphabet[] = "abcdefgh";
__device__ const char* const verdicts[] = {"missing", "found"};
__device__ volatile int found = -1;

__device__ __forceinline__ uint32_t swapped(uint32_t x) { uint32_t r; asm volatile("prmt.b32 %0, %1, 0, 0x0123;" : "=r"(r) : "r"(x)); return r; }
__device__ __noinline__ void transform(CTX *ctx) {
    uint32_t m[4];
#pragma unroll 4
    for (int i = 0, j = 0; i < 4; ++i, j += 4) m[i] = (ctx->data[j] << 24) | (ctx->data[j + 1] << 16) | (ctx->data[j + 2] << 8) | (ctx->data[j + 3]);
    uint32_t &a = ctx->state[0], &b = ctx->state[1], &c = ctx->state[2], &d = ctx->state[3];
    for (int i = 0; i < ROUNDS; ++i) { uint32_t t = d + ROTR(a, 7) + ((a & b) ^ (~a & c)) + k[i] + m[i & 3]; d = c; c = __funnelshift_l(b, b, 9); b = a; a = swapped(t); }
}
__device__ size_t length(const char* s) { const char* p = s; while (*p) p++; return p - s; }
__device__ uint32_t digest(const char* word) {
    CTX ctx = {{0}, (uint32_t)length(word), {1, 2, 3, 4}};
    memcpy(ctx.data, word, ctx.length);
    memset(ctx.data + ctx.length, 0x80, 1);
    transform(&ctx);
    return ctx.state[0] ^ ctx.state[3];
}
__device__ uint64_t power(uint64_t base, uint64_t e, uint64_t m) {
    uint64_t r = 1;
    for (; e; e >>= 1, base = (unsigned __int128)base * base % m) if (e & 1) r = (unsigned __int128)r * base % m;
    return r;
}
__global__ void search(uint32_t* target) {
    char word[4] = {};
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = 0, rest = id; i < 3; i++, rest /= sizeof alphabet - 1) word[i] = alphabet[rest % (sizeof alphabet - 1)];
    if (digest(word) == *target) found = id;
}
__global__ void setup(uint32_t* target) { *target = digest("fed"); }
__global__ void report() { printf("%s %d after " STR(ROUNDS) " rounds, %" PRIu64 "\n", verdicts[found >= 0], found, power(3, 1000003, 0xFFFFFFFFFFFFFFC5ull)); }

int main() {
    uint32_t *target, h;
    cudaMalloc(&target, sizeof(uint32_t));
    setup<<<1, 1>>>(target);
    search<<<4, 128>>>(target);
    report<<<1, 1>>>();
    cudaMemcpy(&h, target, 4, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < sizeof h; i++) printf("%.2x", ((byte*)&h)[i]);
    printf(" %d %c %08" PRIX32 " %d\n", __builtin_popcount(h), toupper('x'), h & 0b1111'0000, '\x41' + '\101');
}
