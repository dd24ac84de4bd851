package driver

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// wildKernel returns a kernel of accesses at addresses near, between and far from
// all that it can name, and at the given real ones.
func wildKernel(random *rand.Rand, real []uint64) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var text strings.Builder
	text.WriteString(`var @tile shared 100 align 16
var @table constant 40 align 16 readonly
kernel @wild(ptr %out) {
  local $mine 24 align 16
b0:
  %t = i32 threadIdx.x
`)
	for i := range 1 + random.IntN(3) {
		forged := []uint64{random.Uint64(), real[random.IntN(len(real))], uint64(random.IntN(8)) << memory.OffsetBits, memory.FirstShared.Base(), memory.FirstParam.Base()}
		base := pick("%out", "%out", "@tile", "@tile", "$mine", "$mine", "@table", fmt.Sprintf("%dp", int64(forged[random.IntN(len(forged))])))
		steps := []int64{0, 0, 0, 0, 1, 4, 16, -4, 1 << 27, 1 << 32, 1 << memory.OffsetBits, 1 << 59, random.Int64()}
		offsets := []int64{0, 0, 0, 8, 16, 21, 96, 992, 1000, -1, -16, 1 << 31, -1 << 39, 1<<memory.OffsetBits - 4, -1 << 63}
		offset := offsets[random.IntN(len(offsets))]
		length := pick("0L", "3L", "16L", "1001L", "-1L", "1099511627776L")
		fmt.Fprintf(&text, "  %%p%d = ptr index %s, %%t, #%d\n  ", i, base, steps[random.IntN(len(steps))])
		text.WriteString(strings.NewReplacer("N", fmt.Sprint(i), "OFFSET", fmt.Sprint(offset), "BYTES", length).Replace(pick(
			"%vN = i32 load.b32 %pN, #OFFSET", "%vN = i64 load.b64.align1 %pN, #OFFSET", "%vN = i32 load.v4.b32 %pN, #OFFSET",
			"store.b8 %pN, 1, #OFFSET", "store.b32 %pN, 1, #OFFSET", "store.shared.b32 %pN, 1, #OFFSET", "store.local.b32 %pN, 1, #OFFSET",
			"store.global.v2.b64 %pN, 1L, 1L, #OFFSET", "store.b64.align1 %pN, -1L, #OFFSET",
			"%vN = i32 atomic_add.b32 %pN, 1, #OFFSET", "%vN = i64 atomic_exch.b64 %pN, 1L, #OFFSET",
			"fill.align1 %pN, 1, BYTES", "copy.align4 %pN, %out, BYTES", "copy.align16 %out, %pN, BYTES",
			"%vN = i32 printf %pN, %pN", "free %pN", "call_indirect %pN",
		)) + "\n")
	}
	return text.String() + "  return\n}\n"
}

// Go's own checks turn an escape from the Go tier into a panic. Generated code has
// none, so memory that no kernel may touch is watched, and the tiers are compared.
func TestWildAddressesStayInEmulatedMemory(t *testing.T) {
	outside, faults := make([]byte, 4096), 0
	const kernels = 1500
	for seed := range uint64(kernels) {
		text := wildKernel(rand.New(rand.NewPCG(seed, 0)), []uint64{uint64(uintptr(unsafe.Pointer(&outside[2048])))})
		var verdicts []bool
		for _, tier := range tiers {
			r := newRig(t, text, 1000)
			host := r.alloc(memory.Host, 1000)
			l := r.request(2, 40)
			if l.Tier, l.BoundsOnly, l.MaxThreads = tier, seed%2 == 0, 1; seed%3 == 0 {
				l.Trace = &trace.Request{Blocks: []int64{1}}
			}
			verdicts = append(verdicts, r.run(l).Fault != nil)
			for _, watched := range [][]byte{outside, host.Contents().Data, r.buffer.Contents().Data[1000:], r.Variable("table").Contents().Data[:40]} {
				if slices.Max(watched) != 0 {
					t.Fatalf("on the tier %s, this wrote where it may not:\n%s", tier, text)
				}
			}
		}
		if verdicts[0] != verdicts[1] {
			t.Fatalf("only one tier finds a fault in\n%s", text)
		}
		if verdicts[0] {
			faults++
		}
	}
	if faults < kernels/2 || faults > kernels*49/50 {
		t.Errorf("%d of %d kernels fault, so the test is too tame or too wild", faults, kernels)
	}
}
