package driver

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed of the wild programs")
	seeds     = flag.Uint64("seeds", 2000, "how many seeds to try")
)

// objectBytes is the size of every object that a wild program can name, and of its buffer.
const objectBytes = 1000

// A wildWriter writes a function whose accesses lie in, at the ends of, between and
// far from all that it can name. Its addresses take every form that generated code
// has a way of its own for: uniform, linear, in rows, flipped and gathered, with
// their object known or not, and with their bounds proved or not.
type wildWriter struct {
	strings.Builder
	*rand.Rand
	host bool
	// real is the address of some memory of this process.
	real   uint64
	values int
}

func pick[T any](w *wildWriter, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *wildWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// value writes an operation, and returns the name of its result.
func (w *wildWriter) value(format string, args ...any) string {
	w.values++
	w.line("%%v%d = %s", w.values, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", w.values)
}

func (w *wildWriter) function() string {
	if w.host {
		w.line("host\nvar @tile global %d align 16\nvar @table global %[1]d align 16 readonly", objectBytes)
	} else {
		w.line("var @tile shared %d align 16\nvar @next shared %[1]d align 16\nvar @table constant %[1]d align 16 readonly", objectBytes)
	}
	w.line("func @callee(ptr %%p) {\nb0:\nstore.b32 %%p, 7, #%d\nreturn\n}", objectBytes-4)
	w.line("%s @wild(ptr %%out, ptr %%seen, i32 %%zero) {", map[bool]string{false: "kernel", true: "func"}[w.host])
	w.line("local $mine %d align 16\nlocal $twin %[1]d align 16\nb0:", objectBytes)
	if w.host {
		w.line("jump -> b1\nb1: from b0, b3\n%%x = i32 phi 0, %%more\n%%y = i32 add %%zero, 1\n%%thread = i32 add %%x, 0")
	} else {
		w.line("%%x = i32 threadIdx.x\n%%y = i32 threadIdx.y\n%%width = i32 blockDim.x\n%%row = i32 mul %%y, %%width\n%%thread = i32 add %%row, %%x")
	}
	guard := pick(w, "true", "true", w.value("i1 lt_u %%x, %d", pick(w, 1, 9, 20)), w.value("i1 ne %%x, 0"))
	w.line("%%slot = ptr index %%seen, %%thread, #8\nbranch %s -> b2, b3\nb2:", guard)
	for range 1 + w.IntN(2) {
		w.access()
	}
	if w.line("jump -> b3\nb3:"); w.host {
		w.line("%%more = i32 add %%x, 1\n%%again = i1 lt_u %%more, 40\nbranch %%again -> b1, b4\nb4:")
	}
	w.line("return\n}")
	return w.String()
}

// object returns the start of one, or else of something that only looks like one.
func (w *wildWriter) object() string {
	switch n := w.IntN(24); {
	case n == 0:
		ids := []memory.ID{memory.ID(w.IntN(8)), memory.FirstShared + memory.ID(w.IntN(3)), memory.FirstLocal + memory.ID(w.IntN(3)), memory.FirstParam, memory.DeviceCode}
		return fmt.Sprintf("%dp", int64(pick(w, w.Uint64(), w.real, pick(w, ids...).Base())))
	case n < 4:
		chooser := w.value("i1 lt_u %s, 5", pick(w, "%x", "%zero"))
		return w.value("ptr select %s, %s, %s", chooser, w.object(), w.object())
	case n < 6:
		return w.value("ptr bitcast %s", w.value("i64 bitcast %s", w.object()))
	case n == 6 && !w.host:
		return "@next"
	}
	return pick(w, "%out", "%out", "@tile", "@tile", "$mine", "$twin", "@table")
}

// index returns a small number, or seldom a huge one.
func (w *wildWriter) index() string {
	var index string
	switch w.IntN(8) {
	case 0:
		index = pick(w, "%zero", "0")
	case 1:
		index = w.value("i32 shr_u %%x, 1")
	case 2:
		index = w.value("i32 add %%x, %s", w.value("i32 mul %%y, %s", w.value("i32 add %%zero, %d", pick(w, 16, 40, -16, 1<<29))))
	case 3:
		index = w.value("i32 and %s, %d", w.value("i32 mul %%x, %%x"), pick(w, 7, 31, 255))
	case 4:
		index = w.value("i32 rem_u %s, %s", w.value("i32 mul %%x, 13"), w.value("i32 add %%zero, 37"))
	default:
		index = "%x"
	}
	if w.IntN(4) == 0 {
		index = w.value("i32 add %s, %d", index, pick(w, 1, -1, -1, 1<<31-9, -1<<31))
	}
	if w.IntN(4) == 0 {
		index = w.value("i64 %s %s", pick(w, "sext", "zext"), index)
	}
	return index
}

// pointer returns one for elements of a size, and the offset that an access is to add.
func (w *wildWriter) pointer(size int64, index string) (p string, offset int64) {
	step := size * pick[int64](w, 1, 1, 1, 1, 1, 1, 2, 4, -1)
	if w.IntN(12) == 0 {
		step = pick[int64](w, 1, 3, 1<<24, 1<<27, 1<<32, 1<<memory.OffsetBits, 1<<59, w.Int64())
	}
	// The first or the last lane, of a warp or of the block, may lie just in or just out.
	last := (objectBytes/size - 1) * size
	offset = pick(w, 0, 0, 0, 16, last-pick[int64](w, 7, 31, 39)*max(step, 0)) + size*pick[int64](w, 0, 0, 0, 0, 0, 1, -1)
	if w.IntN(16) == 0 {
		offset = pick[int64](w, 1, 21, 1<<31, -1<<39, 1<<memory.OffsetBits-4, -1<<63)
	}
	if p = w.object(); w.IntN(3) == 0 {
		// The pointer strays, and the access brings it back.
		away := pick[int64](w, 64, -64, 1<<26, -1<<26, 1<<31-16, 1<<31, 1<<31+16, -1<<31, -1<<31+16, 1<<32)
		p, offset = w.value("ptr index %s, %d, #16", p, away/16), offset-away
	} else if w.IntN(2) == 0 {
		p, offset = w.value("ptr index %s, %dL, #1", p, offset), 0
	}
	return w.value("ptr index%s %s, %s, #%d", pick(w, "", "", ".unsigned"), p, index, step), offset
}

func (w *wildWriter) access() {
	size, count := pick[int64](w, 1, 2, 4, 4, 4, 8), pick[int64](w, 1, 1, 1, 2, 4)
	count = min(count, 16/size)
	index := w.index()
	if w.IntN(6) == 0 {
		size, count, index = 4, 1, w.value("i32 xor %%x, %s", pick(w, "1", "21", "32", "%zero"))
	}
	p, offset := w.pointer(size*count, index)
	typ, kind := "i32", fmt.Sprintf("%s.b%d%s", map[int64]string{2: ".v2", 4: ".v4"}[count], 8*size, pick(w, "", "", "", "", ".align1"))
	if size == 8 {
		typ = "i64"
	}
	if !w.host && w.IntN(8) == 0 {
		kind = pick(w, ".global", ".shared", ".local") + kind
	}
	own := w.value("%s %s", typ, map[string]string{"i32": "add %x, 1", "i64": "zext %x"}[typ])
	if strings.HasSuffix(kind, ".align1") {
		own = w.value("%s or %s, %s", typ, own, map[string]string{"i32": "-1", "i64": "-1L"}[typ]) // Lanes may overlap, in any order.
	}
	switch n := w.IntN(20); {
	case n < 6:
		loaded := w.value("%s load%s %s, #%d", typ, kind, p, offset)
		if count > 1 {
			loaded = w.value("%s extract %s, #%d", typ, loaded, count-1)
		}
		w.line("store.b%d %%slot, %s", 8*max(size, 4), loaded)
	case n < 7:
		var words [4]string
		for i := range words {
			words[i] = w.value("i32 load.b32 %s, #%d", p, offset+4*int64(i))
		}
		w.line("store.v2.b32 %%slot, %s, %s", words[0], words[3])
	case n < 13:
		w.line("store%s %s, %s#%d", kind, p, strings.Repeat(own+", ", int(count)), offset)
	case n < 16 && size >= 4:
		w.value("%s atomic_%s.b%d %s, %s, #%d", typ, pick(w, "add", "exch", "max_u"), 8*size, p, own, offset)
	case n < 17:
		w.line("check_%s%s %s, #%d", pick(w, "read", "write"), kind, p, offset)
	default:
		w.bulk(w.value("ptr index %s, %dL, #1", pick(w, p, w.object()), offset))
	}
}

// bulk writes a use of a pointer that is no single access.
func (w *wildWriter) bulk(p string) {
	length := pick(w, "0L", "3L", "16L", "1000L", "1004L", "-1L", "-4L", "1099511627776L")
	switch n := w.IntN(8); {
	case n < 1:
		start := w.value("ptr index $mine, %d, #4", pick(w, 0, 0, 1, 246, 247, -1))
		w.line("fill.align4 %s, 1, %s", start, pick(w, length, "16L", "1000L"))
	case n < 2:
		w.line("fill.align%d %s, 1, %s", pick(w, 1, 4), p, length)
	case n < 3:
		w.line("copy.align4 %s, %%out, %s", p, length)
	case n < 4:
		w.line("copy.align16 %%out, %s, %s", p, length)
	case n < 5 && !w.host:
		w.value("i32 printf %s, %[1]s", p)
	case n < 6 && !w.host:
		w.line("free %s", p)
	default:
		near := w.value("ptr index @callee, %s, #%d", w.index(), pick(w, 0, 0, 8, 16, -16))
		w.line("call_indirect %s, %s", pick(w, p, near, near), p)
	}
}

// runWild returns whether a wild function faults, and otherwise all that it has left in memory.
func runWild(t *testing.T, text string, seed uint64, tier string) (faults bool, left []byte) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	r := newRig(t, text, objectBytes)
	defer r.Space.Close()
	options, kind, other := Options{Tier: tier, BoundsOnly: random.IntN(2) == 0, MaxThreads: 1}, memory.Device, memory.Host
	if r.IR.Host {
		kind, other = other, kind
	}
	out, seen, foreign := r.alloc(kind, objectBytes), r.alloc(kind, 64*8), r.alloc(other, objectBytes)
	for i := range objectBytes {
		out.Contents().Data[i] = byte(i % 199)
	}
	if r.IR.Host {
		p, err := Start(r.Space, r.IR, nil, nil, options)
		if err != nil {
			t.Fatal(err)
		}
		_, err = p.Call(t.Context(), r.IR.Funcs[1], out.Base(), seen.Base(), 0)
		faults = err != nil
	} else {
		l := r.request(2, 0)
		l.Options, l.Block = options, [][3]int{{32, 1, 1}, {40, 1, 1}, {64, 1, 1}, {8, 8, 1}, {16, 3, 1}, {1, 1, 1}}[random.IntN(6)]
		l.Args = [][]byte{binary.LittleEndian.AppendUint64(nil, out.Base()), binary.LittleEndian.AppendUint64(nil, seen.Base()), make([]byte, 4)}
		if random.IntN(2) == 0 {
			l.Trace = &trace.Request{Blocks: []int64{1}}
		}
		faults = r.run(l).Fault != nil
	}
	if slices.Max(foreign.Contents().Data) != 0 || slices.Max(out.Contents().Data[objectBytes:]) != 0 || slices.Max(r.Variable("table").Contents().Data[:objectBytes]) != 0 {
		t.Fatalf("seed %d on the tier %s wrote where it may not:\n%s", seed, tier, text)
	}
	if faults {
		return true, nil
	}
	return false, slices.Concat(out.Contents().Data, seen.Contents().Data)
}

// Go's own checks turn an escape from the Go tier into a panic. Generated code has none, so
// it must fault where that tier does, and read and write the same. Some memory that neither
// may touch is watched too.
func TestWildAddressesStayInEmulatedMemory(t *testing.T) {
	outside, faults := make([]byte, 4096), uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		w := wildWriter{Rand: rand.New(rand.NewPCG(seed, 0)), host: seed%5 == 0, real: uint64(uintptr(unsafe.Pointer(&outside[2048])))}
		text := w.function()
		want, wanted := runWild(t, text, seed, "go")
		if got, left := runWild(t, text, seed, "auto"); got != want || !slices.Equal(left, wanted) || slices.Max(outside) != 0 {
			t.Fatalf("seed %d faults in Go: %v, and in generated code: %v; or else their memory differs:\n%s", seed, want, got, text)
		}
		if want {
			faults++
		}
	}
	if *seeds >= 100 && (faults < *seeds/4 || faults > *seeds*3/4) {
		t.Errorf("%d of %d programs fault, so the test is too tame or too wild", faults, *seeds)
	}
}
