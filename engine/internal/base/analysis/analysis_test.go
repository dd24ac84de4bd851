package analysis

import (
	"math/rand/v2"
	"slices"
	"testing"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// tangle returns a function whose blocks lead to each other at random.
func tangle(random *rand.Rand) *ir.Func {
	f := &ir.Func{}
	for range 2 + random.IntN(10) {
		f.NewBlock()
	}
	for _, b := range f.Blocks {
		for range random.IntN(3) + 1 - min(int(b.ID)%5, 1)*random.IntN(2) {
			if to := f.Blocks[1+random.IntN(len(f.Blocks)-1)]; len(b.Succs) < 2 && !slices.Contains(b.Succs, to) {
				b.AddEdge(to)
			}
		}
		b.Append(f.NewValue(ir.Operation{Op: []ir.Op{ir.OpReturn, ir.OpJump, ir.OpBranch}[len(b.Succs)]}, source.Pos{}))
	}
	return f
}

// reached returns the blocks that some blocks lead to without passing through another.
func reached(from []*ir.Block, avoiding *ir.Block) map[*ir.Block]bool {
	seen := map[*ir.Block]bool{}
	for work := slices.Clone(from); len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoiding && !seen[b] {
			seen[b], work = true, append(work, b.Succs...)
		}
	}
	return seen
}

func TestDominatorsAndLoopsMeetTheirDefinitions(t *testing.T) {
	for seed := range uint64(2000) {
		f := tangle(rand.New(rand.NewPCG(seed, 0)))
		loops := Order(f)
		tree := Dominators(f)
		for _, a := range f.Blocks {
			without := reached(f.Blocks[:1], a)
			for _, b := range f.Blocks {
				if tree.Dominates(a, b) == without[b] {
					t.Fatalf("seed %d: wrong about whether b%d dominates b%d", seed, a.ID, b.ID)
				}
			}
			if onCycle := reached(a.Succs, nil)[a]; onCycle != (loops.Of(a) != nil) {
				t.Fatalf("seed %d: wrong about whether b%d is in a loop", seed, a.ID)
			}
			for _, to := range a.Succs {
				if l := loops.Of(to); loops.Index(to) <= loops.Index(a) && (l == nil || l.Header != to || !l.Contains(a)) {
					t.Fatalf("seed %d: b%d goes back to b%d, which heads no loop around it", seed, a.ID, to.ID)
				}
			}
		}
	}
}

func TestUniformity(t *testing.T) {
	m, err := ir.Parse(`kernel @k(ptr %out, i32 %n) {
b0:
  %lane.0 = i32 threadIdx.x
  %same.1 = i32 add %n, 1
  %c = i1 lt_s %lane.0, %same.1
  branch %c -> b1, b2
b1:
  %same.2 = i32 mul %n, %n
  jump -> b2
b2: from b0, b1
  %lane.3 = i32 phi 0, %same.2
  jump -> b3
b3: loop from b2, b3
  %i = i32 phi 0, %lane.4
  %lane.4 = i32 add %i, 1
  %more = i1 lt_s %lane.4, %lane.3
  branch %more -> b3, b4
b4:
  store.b32 %out, %lane.4
  return
}
`)
	if err != nil {
		t.Fatal(err)
	}
	u := Uniform(m.Funcs[0], nil)
	for v := range m.Funcs[0].Values {
		if v.Holds != nil && u.Value(v) != (v.Holds.Name == "same") {
			t.Errorf("%v in b%d: uniform is %v", v.Op, v.Block.ID, u.Value(v))
		}
	}
}
