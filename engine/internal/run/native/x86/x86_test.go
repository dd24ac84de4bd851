package x86

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"warpbook/engine/internal/run/native/lir"
)

var update = flag.Bool("update", false, "rewrite the listings, with objdump")

// A sample is an instruction, whose registers are such as need every bit of their encoding.
type sample struct {
	lir.Instr
	// kinds has a letter for the result and for each argument: s, v, or - for none.
	kinds string
}

func samples() (all []sample) {
	add := func(kinds string, sizes []uint8, imm int64, ops ...lir.Op) {
		for _, op := range ops {
			for _, size := range sizes {
				in := lir.Instr{Op: op, Size: size, Imm: imm, Cond: lir.LtS, Disp: 128}
				if strings.HasPrefix(kinds[1:], "ss") && op >= lir.Address && op != lir.CompareExchange || op >= lir.Gather {
					in.Scale = 4
				}
				all = append(all, sample{in, kinds})
			}
		}
	}
	both, word, long, every := []uint8{4, 8}, []uint8{4}, []uint8{8}, []uint8{1, 2, 4, 8}
	add("sss", both, 0, lir.Add, lir.Sub, lir.Mul, lir.And, lir.Or, lir.Xor, lir.Shl, lir.ShrU, lir.ShrS,
		lir.MulHiS, lir.MulHiU, lir.DivS, lir.RemS, lir.DivU, lir.RemU, lir.Pick, lir.Set)
	add("ss", both, 4, lir.Add, lir.Mul, lir.And, lir.ShrS, lir.Set, lir.PopCount, lir.LeadingZeros, lir.TrailingZeros)
	add("ss", long, 1<<40, lir.Const, lir.Xor)
	add("ss", long, 4, lir.ExtendS)
	add("ssss", long, 0, lir.Select, lir.Address, lir.CompareExchange)
	add("sss", every, 0, lir.Load)
	add("-sss", every, 0, lir.Store)
	add("-sss", word, int64(lir.Or), lir.Update)
	add("-ss", long, 3, lir.Increment)
	add("-ss", word, 0, lir.Prefetch)
	add("ss-s", both, 0, lir.FetchAdd)
	add("vvv", both, 0, lir.VAdd, lir.VSub, lir.VAnd, lir.VAndNot, lir.VOr, lir.VXor, lir.VShl, lir.VShrU, lir.VEq, lir.VGt,
		lir.FAdd, lir.FSub, lir.FMul, lir.FDiv, lir.FMin, lir.FMax, lir.FEq, lir.FNe, lir.FLt, lir.FLe, lir.FUnordered)
	add("vvv", word, 5, lir.VMul, lir.VShrS, lir.VMinS, lir.VMinU, lir.VMaxS, lir.VMaxU, lir.Mix, lir.Permute, lir.Lookup,
		lir.NarrowLow, lir.NarrowHigh, lir.NarrowFloat, lir.DoubleToInt)
	add("vvv", long, 0, lir.VMulEvenS, lir.VMulEvenU)
	add("vvvv", both, 0, lir.Blend, lir.FMA)
	add("vv", both, 1, lir.VShl, lir.VShrU, lir.FSqrt, lir.FRound)
	add("vv", word, 1, lir.VShrS, lir.VAbs, lir.IntToFloat, lir.FloatToInt, lir.ToHalf, lir.FromHalf, lir.WidenS, lir.WidenU, lir.WidenFloat, lir.IntToDouble)
	add("vs", both, 0, lir.Broadcast, lir.LongToFloat)
	add("sv", both, 0, lir.First, lir.Signs, lir.FloatToLong)
	add("vss", every[:3], 0, lir.VLoad)
	add("-ssv", every[:3], 0, lir.VStore)
	add("vss", both, 0, lir.LoadBroadcast)
	add("-ssv", both, 0, lir.StoreFirst)
	add("-svv", both, 0, lir.StoreMasked)
	add("vsv", word, 0, lir.Gather)
	add("vsv", word, 1, lir.Gather)
	add("-svv", word, 0, lir.Scatter)
	add("vss", word, 0, lir.LoadQuad)
	add("vssv", word, 1, lir.LoadQuad)
	add("-ssv", word, 1, lir.StoreQuad)
	add("vvv", both, 0, lir.InterleaveLow, lir.InterleaveHigh)
	return all
}

// encode returns the bytes of a sample, and then of the same with each argument in memory that may be.
func encode(s sample, vectorBytes int) (variants [][]byte) {
	for folded := -1; folded < len(s.kinds)-1; folded++ {
		t := New(&lir.Unit{VectorBytes: vectorBytes})
		start := len(t.code)
		var places [4]lir.Place
		for i, kind := range s.kinds {
			places[i].Number = [...]uint8{9, 13, 12, 6}[i]
			if kind == 'v' {
				places[i].Number = firstVector + [...]uint8{25, 10, 20, 3}[i]%uint8(len(t.vectors)+1)
			}
			if i > 0 && kind != '-' {
				s.Args[i-1] = lir.Context + lir.Reg(i)
			}
		}
		if memory, _ := t.Constraints(&s.Instr); folded >= 0 && memory>>folded&1 == 0 {
			continue
		} else if folded >= 0 {
			places[folded+1] = lir.Place{Base: lir.Frame, Offset: 192}
		}
		t.Emit(&s.Instr, places[0], (*[3]lir.Place)(places[1:]))
		variants = append(variants, t.code[start:])
	}
	return variants
}

// The listings pair these bytes with what objdump made of them, for a reader to check.
func TestEncodingsMatchTheListings(t *testing.T) {
	for name, vectorBytes := range map[string]int{"avx2": 32, "avx512": 64} {
		var code [][]byte
		for _, s := range samples() {
			if s.Op >= lir.VAdd || name == "avx2" {
				code = append(code, encode(s, vectorBytes)...)
			}
		}
		path := filepath.Join("testdata", name+".txt")
		if *update {
			if err := os.WriteFile(path, []byte(disassemble(t, code)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		listing, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for line := range strings.Lines(string(listing)) {
			want = append(want, strings.Fields(line)[0])
		}
		for _, bytes := range code {
			got = append(got, fmt.Sprintf("%x", bytes))
		}
		if diff := cmp.Diff(want, got); diff != "" || strings.Contains(string(listing), "(bad)") {
			t.Errorf("%s differs from its listing, or that has an invalid instruction:\n%s", name, diff)
		}
	}
}

func disassemble(t *testing.T, code [][]byte) string {
	path, instruction := filepath.Join(t.TempDir(), "code"), regexp.MustCompile(`(?m)^ *[0-9a-f]+:\t(.*)$`)
	var listing strings.Builder
	for _, bytes := range code {
		if err := os.WriteFile(path, bytes, 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := exec.CommandContext(t.Context(), "objdump", "-D", "-bbinary", "-mi386:x86-64", "-Mintel", "--no-show-raw-insn", path).Output()
		if err != nil {
			t.Fatal(err)
		}
		var texts []string
		for _, m := range instruction.FindAllStringSubmatch(string(out), -1) {
			texts = append(texts, strings.Join(strings.Fields(m[1]), " "))
		}
		fmt.Fprintf(&listing, "%-24x %s\n", bytes, strings.Join(texts, "; "))
	}
	return listing.String()
}
