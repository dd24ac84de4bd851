package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Random returns a program without undefined behaviour or races, made from a
// seed. It prints checksums of what its kernels compute, and then whether the
// host computes the same with the functions that the two share.
func Random(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.text.WriteString(randomPrelude)
	for range 3 {
		g.helper()
	}
	g.function("void work(const unsigned* in, unsigned* own, unsigned t, int n)", 14, "t")
	g.line("own[0] ^= %s;\n}", g.digest())
	g.cooperative = true
	g.function("void team(const unsigned* in, unsigned* own, unsigned t, int n)", 8, "t")
	g.line("own[0] ^= %s;\n}", g.digest())
	return g.text.String() + randomMain
}

type generator struct {
	*rand.Rand
	text strings.Builder
	// cooperative allows barriers and shuffles, where uniform says that all threads come.
	cooperative, uniform bool
	// leavable allows break and continue, in a loop that has no barrier.
	leavable bool
	// counters holds the loop counters in scope, which all lie in [0, 16).
	counters       []string
	arrays         []array
	helpers, names int
}

type array struct {
	name   string
	length int
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) helper() {
	signature := fmt.Sprintf("%s Pair help%d(const unsigned* in, unsigned* own, %s given, unsigned& t, int n)",
		g.pick("", "", "__noinline__", "__forceinline__"), g.helpers, g.pick("Pair", "const Pair&"))
	g.function(signature, 3, "given.a + given.b + given.c")
	g.line("t += y; p.a ^= %s; return p;\n}", g.digest())
	g.helpers++
}

// function leaves the body open, for the caller to end.
func (g *generator) function(signature string, statements int, seed string) {
	g.line("%s %s {", map[bool]string{false: "__host__ __device__", true: "__device__"}[g.cooperative], signature)
	g.line("unsigned x = in[t %% 64], y = %s, z = %s; int s = n; unsigned long long w = x; float f = x %% 100;", seed, g.constant())
	g.line("Pair p = {y, 3, 4}; Bits u; u.wide = x * 77777777777ull;")
	g.arrays, g.uniform = []array{{"own", 16}, {"u.words", 2}, {"u.halves", 4}, {"u.bytes", 8}}, true
	if g.IntN(3) > 0 {
		g.arrays = g.arrays[:1]
	}
	for range g.IntN(3) {
		a := array{g.fresh("a"), []int{2, 3, 4, 5, 8, 16, 20}[g.IntN(7)]}
		g.line("%s %s[%d]%s;", g.pick("unsigned", "unsigned", "int", "volatile unsigned", "signed char", "unsigned short", "long long"),
			a.name, a.length, g.pick(" = {}", " = {1, 2}"))
		if g.IntN(2) == 0 {
			g.line("for (int i = 0; i < %d; i++) %s[i] = in[i] + x;", a.length, a.name)
		}
		g.arrays = append(g.arrays, a)
	}
	for range statements {
		g.statement(3)
	}
}

func (g *generator) digest() string {
	g.line("unsigned h = x + 3 * y + 5 * z + 7u * s + fold(w) + bits(f) + p.a + 11u * p.b + 13u * p.c + fold(u.wide);")
	for _, a := range g.arrays[1:] {
		g.line("for (int i = 0; i < %d; i++) h = h * 31 + %s[i];", a.length, a.name)
	}
	return "h"
}

func (g *generator) constant() string {
	return g.pick("0u", "1u", "2u", "3u", "7u", "8u", "31u", "255u", "1000u", "65535u", "0x7fffffffu", "0x80000000u", "0xfffffffeu", "0xffffffffu")
}

// small is an int in [0, 16).
func (g *generator) small() string {
	switch n := g.IntN(6); {
	case n < 3 && len(g.counters) > 0:
		return g.pick(g.counters...)
	case n < 4:
		return fmt.Sprint(g.IntN(16))
	}
	return g.pick("n", "(int)(x & 15)", "(int)(t % 11)", "(int)(y >> 28)")
}

func (g *generator) element() string {
	a := g.arrays[g.IntN(len(g.arrays))]
	switch n := g.IntN(6); {
	case n == 0:
		return fmt.Sprintf("%s[%d]", a.name, g.IntN(a.length))
	case n == 1:
		return fmt.Sprintf("%s[%s %% %d]", a.name, g.value(1), a.length)
	case a.length >= 16:
		return fmt.Sprintf(g.pick("%s[%s]", "%s[15 - %s]"), a.name, g.small())
	}
	return fmt.Sprintf("%s[(%s + %s) %% %d]", a.name, g.small(), g.small(), a.length)
}

// values and conditions are patterns, whose capitals expand fills in.
var (
	values = []string{
		"V + V", "V - V", "V * V", "V & V", "V | V", "V ^ V", "V + K", "V * K", "V & K", "V << I", "V >> I", "V << 16 >> I", "~V", "-V",
		"(int)V >> I", "V / (K | 1)", "V % (V | 1)", "V % (I + 1)", "(int)V / (I + 1)", "(int)V % (I + 2)", "(int)V / 8", "(int)V % 4",
		"(signed char)V", "(unsigned char)V", "(short)V", "(unsigned short)V", "C", "C ? V : V", "C ? x : y", "x < y ? x : y",
		"(int)z < s ? s : (int)z", "I * I - I", "(I - 8) / 4", "(I - 8) % 4", "(I - 8) >> 1", "x << 5 | x >> 27", "fold(w * V)", "fold((long long)w / (I + 3))",
		"w >> 32", "(long long)(int)V * (int)V >> 20", "bits(f * (float)I + 0.5f)", "in[I * n + I]", "in[n + I * n] - in[n + 3 * n] + in[n]", "in[I + 1]", "larger(x, z)", "table[I % 4]",
	}
	conditions = []string{
		"V < V", "V == V", "(int)V <= (int)V", "V > K", "V & 1", "I < I", "I == I", "I % 3 == 2", "I + 1 > I", "I - 8 < 0", "s < 0",
		"C && C", "C || C", "!C", "f < (float)I", "w > V", "t < 16", "n > 3",
	}
	assignments = []string{
		"x = V;", "y += V;", "z ^= V;", "s = V;", "w = w * 3 + V;", "w ^= (unsigned long long)V << 32;", "E = V;", "E = V;", "E ^= V;",
		"f = f * 0.5f + (float)I;", "f = (float)(f * 0.25) - (float)(int)V / 4;", "p.b = V;", "p.c = V;", "(C ? x : p.a) = z;", "u.wide += V;",
		"{ unsigned old = x; x = y; y = z; z = old; }", "{ auto q = p; p.a = V; if (C) p = q; }", "u.halves[1] = V;", "x ^= u.bytes[5];",
		"{ unsigned* at = C ? &y : own + I; *at += 5; }", "own[I * 0 + 3] += V;",
		"for (int i = 2; i <= 301; i += 2) { y += z; w += i * 3 - 9; }", "{ int i = 210; do x += i; while (--i > 3); z += i; }",
	}
)

func (g *generator) expand(pattern string, depth int) string {
	var text strings.Builder
	for _, c := range pattern {
		switch c {
		case 'V':
			text.WriteString(g.value(depth))
		case 'C':
			text.WriteString(g.condition(depth))
		case 'I':
			text.WriteString(g.small())
		case 'K':
			text.WriteString(g.constant())
		case 'E':
			text.WriteString(g.element())
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}

// value is an unsigned expression without effects.
func (g *generator) value(depth int) string {
	if depth <= 0 || g.IntN(4) == 0 {
		return g.expand(g.pick("x", "y", "z", "t", "p.a", "(unsigned)p.b", "(unsigned)p.c", "(unsigned)s", "K", "(unsigned)I", "(unsigned)E"), 0)
	}
	return "(unsigned)(" + g.expand(g.pick(values...), depth-1) + ")"
}

func (g *generator) condition(depth int) string {
	if depth < 0 {
		return "(x < y)"
	}
	return "(" + g.expand(g.pick(conditions...), depth-1) + ")"
}

func (g *generator) statement(depth int) {
	switch n := g.IntN(16); {
	case depth > 0 && n < 3:
		g.loop(depth)
	case depth > 0 && n < 5:
		g.line("if %s {", g.condition(2))
		if g.block(depth, false); n == 3 {
			g.line("} else {")
			g.block(depth, false)
		}
		g.line("}")
	case depth > 0 && n == 5:
		g.line("switch (%s) {", g.small())
		for _, label := range []string{"case 0: case 5:", "case 2:", "default:"} {
			g.line("%s", label)
			g.block(1, false)
			g.line("%s", g.pick("break;", ";"))
		}
		g.line("}")
	case n == 6 && g.helpers > 0 && len(g.counters) < 2:
		g.line("{ unsigned key = z; p = help%d(in, own, p, key, n); z = key; }", g.IntN(g.helpers))
	case n == 7 && g.leavable:
		g.line("if %s %s;", g.condition(1), g.pick("break", "continue"))
	case n >= 7 && n < 11 && g.cooperative && g.uniform:
		g.line("%s", g.expand(g.pick(
			"x += __shfl_xor_sync(~0u, y, 5);", "y ^= __ballot_sync(~0u, C);", "w += __shfl_down_sync(~0u, w, 1, 8);",
			"tile[t] = V; __syncthreads(); z += tile[(t + I) % 64]; __syncthreads();",
			"tile[t] = x; __syncthreads(); atomicAdd(&tile[I], V); __syncthreads(); y += tile[t & 14] ^ tile[t & 14 | 1]; __syncthreads();"), 1))
	default:
		g.line("%s", g.expand(g.pick(assignments...), 2))
	}
}

func (g *generator) block(depth int, uniform bool) {
	outer := g.uniform
	g.uniform = outer && uniform
	for range 1 + g.IntN(3) {
		g.statement(depth - 1)
	}
	g.uniform = outer
}

func (g *generator) loop(depth int) {
	bound, uniform := g.pick("n", "1", "2", "3", "4", "8", "12", "15"), g.IntN(2) == 0
	if !uniform && g.IntN(2) == 0 {
		bound = g.small()
	}
	i, limit := g.fresh("i"), g.fresh("limit")
	g.line("{ const int %s = %s;", limit, bound)
	g.line("%s", g.pick("", "", "", "#pragma unroll", "#pragma unroll 1", "#pragma unroll 2", "#pragma unroll 3"))
	head := g.pick(
		"for (int I = 0; I < N; I++) {", "for (int I = 0; I < N; I++) {", "for (int I = 1; I <= N; I += 2) {", "for (int I = N; I > 0; I--) {",
		"for (int I = N; I >= 0; I -= 3) {", "for (int I = N; I > 0; I >>= 1) {", "for (int I = 1; I < N; I *= 2) {", "for (int I = 0; I != N; I++) {",
		"for (int I = N; I-- > 0;) {", "for (unsigned u_I = 0; u_I < N; u_I++) { int I = u_I;",
		"for (long long l_I = 0; l_I <= N; l_I++) { int I = l_I;", "for (const unsigned* p_I = in; p_I < in + N; p_I++) { int I = p_I - in; x += *p_I;",
		"for (unsigned u_I = ~0u - N; u_I != ~0u; u_I++) { int I = ~u_I;", "for (int I = 0; I < N && I * I < 90; I++) {",
		"for (int I = 0, by_I = n % 3 + 1; I < N; I += by_I) {", "for (int I = N; I < 12; I++) {", "for (int I = N - 1; I >= 0 && I + n > 5; I--) {")
	g.line("%s", strings.NewReplacer("I", i, "N", limit).Replace(head))
	outer, leavable := g.counters, g.leavable
	g.counters, g.leavable = append(slices.Clip(outer), i), !uniform
	g.block(depth, uniform)
	g.counters, g.leavable = outer, leavable
	g.line("} }")
}

const randomPrelude = `#include <cstdio>
#include <cstring>
struct Pair { unsigned a; short b; unsigned char c; };
union Bits { unsigned long long wide; unsigned words[2]; short halves[4]; unsigned char bytes[8]; };
__shared__ unsigned tile[64];
#define table (Table{{9, 200, 3, 70000}}.entries)
struct Table { unsigned entries[4]; };
__host__ __device__ unsigned fold(unsigned long long w) { return w ^ w >> 31; }
__host__ __device__ unsigned bits(float f) { unsigned b; memcpy(&b, &f, 4); return b; }
__host__ __device__ const unsigned& larger(const unsigned& a, const unsigned& b) { return a < b ? b : a; }
`

const randomMain = `__global__ void alone(const unsigned* in, unsigned* out, int n) { work(in, out + 16 * threadIdx.x, threadIdx.x, n); }
__global__ void together(const unsigned* in, unsigned* out, int n) { team(in, out + 16 * threadIdx.x, threadIdx.x, n); }
unsigned checksum(const unsigned* out) {
    unsigned sum = 0;
    for (int i = 0; i < 1024; i++) sum = sum * 33 + out[i];
    return sum;
}
int main() {
    static unsigned expected[1024];
    unsigned *in, *out;
    cudaMallocManaged(&in, 1024);
    cudaMallocManaged(&out, 4096);
    for (int i = 0; i < 256; i++) in[i] = i % 5 ? i * 2654435761u : i % 3;
    bool agrees = true;
    for (int n = 0; n < 16; n += 7) {
        for (int i = 0; i < 1024; i++) out[i] = expected[i] = i;
        alone<<<1, 64>>>(in, out, n);
        cudaDeviceSynchronize();
        for (int t = 0; t < 64; t++) work(in, expected + 16 * t, t, n);
        agrees &= checksum(out) == checksum(expected);
        printf("%08x ", checksum(out));
        together<<<1, 64>>>(in, out, n);
        cudaDeviceSynchronize();
        printf("%08x ", checksum(out));
    }
    printf("host %s\n", agrees ? "agrees" : "differs");
}
`
