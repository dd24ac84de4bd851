package native_test

import (
	"context"
	"encoding/binary"
	"errors"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native"
	"warpbook/engine/source"
)

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	code, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// runKernel runs two blocks of 64 threads on a buffer of 256 zero words, and returns those.
func runKernel(ctx context.Context, t *testing.T, text string, tier native.Tier) ([]uint32, driver.Result, error) {
	t.Helper()
	code, space := parse(t, text), memory.New(1<<20, 0)
	defer space.Close()
	module, err := driver.Load(space, code, nil)
	if err != nil {
		t.Fatal(err)
	}
	buffer, err := space.Alloc(memory.Device, 1024, source.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	clear(buffer.Contents().Data)
	result, err := module.Launch(ctx, &driver.Launch{
		Options: driver.Options{Tier: tier.Name, BoundsOnly: true}, Kernel: code.Funcs[0], Device: devices.Default(), Registers: 16,
		Grid: [3]int{2, 1, 1}, Block: [3]int{64, 1, 1}, Args: [][]byte{binary.LittleEndian.AppendUint64(nil, buffer.Base())},
	})
	words := make([]uint32, 256)
	if _, err := binary.Decode(buffer.Contents().Data, binary.LittleEndian, words); err != nil {
		t.Fatal(err)
	}
	return words, result, err
}

func TestAConstantFoundByItsLowBitsHasItsBounds(t *testing.T) {
	const text = `kernel @four(ptr %out) {
b0:
  %block = i32 blockIdx.x
  %high = i32 shl %block, 30
  %odd = i32 add %high, 1
  %four = i32 shl %odd, 2
  %product = i32 mul %block, %four
  %i = i32 and %product, 127
  %p = ptr index %out, %i, #4
  store.b32 %p, %odd
  return
}
`
	for _, tier := range native.Tiers() {
		if words, _, err := runKernel(t.Context(), t, text, tier); err != nil || words[0] != 1 || words[4] != 1<<30+1 {
			t.Errorf("%s stores %v, with the error %v", tier.Name, words[:5], err)
		}
	}
}

// The load is gathered, though all lanes have one address, and is left to Go for not being in shared memory.
func TestAResultFromGoKeepsItsFormUntilItIsDelivered(t *testing.T) {
	const text = `kernel @far(ptr %out) {
b0:
  %t = i32 threadIdx.x
  %inner = i1 ne %t, 0
  store.b32 %out, 7
  branch %inner -> b1, b2
b1:
  %bits = i64 bitcast %out
  %unknown = ptr bitcast %bits
  %far = ptr index %unknown, 268435456, #16
  %seven = i32 load.shared.b32 %far, #-4294967296
  %p = ptr index %out, %t, #4
  store.b32 %p, %seven
  jump -> b2
b2:
  return
}
`
	for _, tier := range native.Tiers() {
		if words, _, err := runKernel(t.Context(), t, text, tier); err != nil || words[1] != 7 {
			t.Errorf("%s stores %v, with the error %v", tier.Name, words[:2], err)
		}
	}
}

// An unsigned index of -1 is four thousand million, even from the middle of a buffer.
const wraps = `kernel @wraps(ptr %out) {
b0:
  %t = i32 threadIdx.x
  %i = i32 sub %t, 1
  %middle = ptr index %out, 8, #4
  %p = ptr index.unsigned %middle, %i, #4
  %inner = i1 ne %t, 0
  branch GUARD -> b1, b2
b1:
  store.b32 %p, %t
  jump -> b2
b2:
  return
}
`

func TestLanesThatWrapRoundAreExact(t *testing.T) {
	for _, tier := range native.Tiers() {
		words, result, err := runKernel(t.Context(), t, strings.Replace(wraps, "GUARD", "%inner", 1), tier)
		if err != nil || result.Fault != nil || words[8] != 1 || words[70] != 63 {
			t.Errorf("%s, guarded: %v, %v, %v", tier.Name, err, result.Fault, words)
		}
		_, result, _ = runKernel(t.Context(), t, strings.Replace(wraps, "GUARD", "true", 1), tier)
		if result.Fault == nil || result.Fault.Kind != diag.OutOfBounds {
			t.Errorf("%s, unguarded: %v", tier.Name, result.Fault)
		}
	}
}

const endless = `kernel @endless(ptr %out) {
b0:
  jump -> b1
b1: from b0, b1
  %n = i32 phi 0, %more
  %more = i32 add %n, 1
  store.b32 %out, %more
  jump -> b1
}
`

func TestEndlessLoopsAreInterrupted(t *testing.T) {
	for _, tier := range native.Tiers() {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, _, err := runKernel(ctx, t, endless, tier); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s, on the device: %v", tier.Name, err)
		}
		code := parse(t, "func @endless() {\nb0:\n  jump -> b1\nb1:\n  jump -> b1\n}\n")
		if _, err := callHost(ctx, t, code, tier); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s, on the host: %v", tier.Name, err)
		}
		cancel()
	}
}

func callHost(ctx context.Context, t *testing.T, code *ir.Module, tier native.Tier, args ...uint64) (uint64, error) {
	t.Helper()
	code.Host = true
	space := memory.New(1<<20, 0)
	defer space.Close()
	process, err := driver.Start(space, code, nil, nil, driver.Options{Tier: tier.Name})
	if err != nil {
		t.Fatal(err)
	}
	return process.Call(ctx, code.Funcs[0], args...)
}

const sum = `func @sum(i64 %n) i64 {
b0:
  %last = i1 eq %n, 0L
  branch %last -> b2, b1
b1:
  %less = i64 sub %n, 1L
  %rest = i64 call %less of @sum
  %all = i64 add %rest, %n
  return %all
b2:
  return 0L
}
`

func TestHostStackGrowsAndThenOverflows(t *testing.T) {
	for _, tier := range native.Tiers() {
		if got, err := callHost(t.Context(), t, parse(t, sum), tier, 100_000); err != nil || got != 5_000_050_000 {
			t.Errorf("%s: got %d, %v", tier.Name, got, err)
		}
		_, err := callHost(t.Context(), t, parse(t, sum), tier, 1<<40)
		if finding, ok := errors.AsType[*diag.Finding](err); !ok || finding.Kind != diag.StackOverflow {
			t.Errorf("%s: got %v", tier.Name, err)
		}
	}
}

func TestCodeIsNeverWritableAndGoesWithItsProgram(t *testing.T) {
	if runtime.GOOS != "linux" || len(native.Tiers()) == 0 {
		t.Skip("this needs generated code, and Linux's list of mappings")
	}
	count := func(pattern string) int {
		maps, err := os.ReadFile("/proc/self/maps")
		if err != nil {
			t.Fatal(err)
		}
		return len(regexp.MustCompile(pattern).FindAll(maps, -1))
	}
	const generated = `(?m) r-xp 0+ 00:00 0 *$`
	code := parse(t, sum)
	code.Host = true
	process, err := driver.Start(memory.New(1<<20, 0), code, nil, nil, driver.Options{})
	if err != nil || count(generated) == 0 || count(` rwx`) > 0 {
		t.Fatalf("the error is %v, with %d mappings of code, and %d that are also writable", err, count(generated), count(` rwx`))
	}
	runtime.KeepAlive(process)
	for tries := 0; count(generated) > 0; tries++ {
		if runtime.GC(); tries == 1000 {
			t.Fatal("code is still mapped")
		}
		time.Sleep(time.Millisecond)
	}
}
