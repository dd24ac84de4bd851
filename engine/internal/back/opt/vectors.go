package opt

// Neighbouring loads or stores become one access of 8 or 16 bytes, where the
// address is known to be aligned for it. For global memory only the source's
// types can promise that. Shared and local variables are placed by the
// compiler, which aligns them as it needs.

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

const (
	vectorBytes = 16
	// vectorWindow bounds how many other accesses lie between the parts of a vector.
	vectorWindow = 64
)

// A run is the accesses of a block that could be merged but for their offsets.
type run struct {
	pointer *ir.Value
	store   bool
	size    uint8
	flags   ir.Flags
	// line keeps a race in shared memory on the line that caused it.
	line source.Pos
}

type vectoriser struct {
	*pointers
	intervals *intervals
	// operations lists the block's memory operations, and rank their places in it.
	operations []*ir.Value
	rank       map[*ir.Value]int
	// groups holds each vector's parts under the one whose place it takes.
	groups map[*ir.Value][]*ir.Value
	merged map[*ir.Value]bool
}

func (f *function) vectorise() {
	p := f.analysePointers()
	intervals := p.findIntervals()
	for _, b := range f.Blocks {
		z := vectoriser{pointers: p, intervals: intervals, rank: map[*ir.Value]int{}, groups: map[*ir.Value][]*ir.Value{}, merged: map[*ir.Value]bool{}}
		for _, members := range z.runs(b) {
			z.group(members)
		}
		if len(z.groups) > 0 {
			f.rewrite(b, func(v *ir.Value) bool {
				if parts := z.groups[v]; parts != nil {
					z.emit(parts)
				}
				return !z.merged[v]
			})
		}
	}
	f.sweep()
}

func (z *vectoriser) runs(b *ir.Block) [][]*ir.Value {
	var runs [][]*ir.Value
	index := map[run]int{}
	for _, v := range b.Values {
		if !v.Op.Is(ir.Reads | ir.Writes) {
			continue
		}
		z.rank[v], z.operations = len(z.operations), append(z.operations, v)
		if v.Op != ir.OpLoad && v.Op != ir.OpStore && v.Op != ir.OpCheckRead ||
			v.Count > 1 || v.Has(ir.Volatile|ir.Handover) || v.Space == ir.ParamSpace || v.Space == ir.Constant {
			continue
		}
		key := run{pointer: v.Args[0], store: v.Op == ir.OpStore, size: v.Size, flags: v.Flags &^ ir.ReadOnly}
		if v.Space == ir.Shared && (v.Op == ir.OpStore || !z.Kernel || !z.intervals.raceFree(v)) {
			key.line = source.Pos{File: v.Pos.Use().File, Offset: int32(v.Pos.Line())}
		}
		if _, known := index[key]; !known {
			index[key], runs = len(runs), append(runs, nil)
		}
		runs[index[key]] = append(runs[index[key]], v)
	}
	return runs
}

// group takes a run in order, and starts the widest vector that it can at each access.
func (z *vectoriser) group(members []*ir.Value) {
	if len(members) < 2 {
		return
	}
	at := map[int64][]*ir.Value{}
	for _, v := range members {
		at[v.Imm] = append(at[v.Imm], v)
	}
	for _, first := range members {
		for count := int64(4); count > 1 && !z.merged[first]; count /= 2 {
			if bytes := count * first.Bytes(); bytes <= vectorBytes && z.aligned(first, bytes) {
				z.tryGroup(first, count, at)
			}
		}
	}
}

// placedByUs returns the variable that an access lies in, if the compiler chooses its address.
func placedByUs(access *ir.Value) *ir.Var {
	if base := access.Args[0].Base(); base.Op == ir.OpAddr && (base.Var.Space == ir.Shared || base.Var.Space == ir.Local) {
		return base.Var
	}
	return nil
}

func (z *vectoriser) aligned(access *ir.Value, bytes int64) bool {
	if int64(access.Align) >= bytes {
		return true
	}
	// In shared memory it is ptxas that does this.
	if placedByUs(access) == nil || access.Space == ir.Shared && z.pipeline != full || access.Size < 4 || access.Imm%bytes != 0 {
		return false
	}
	for index := access.Args[0]; index.Op == ir.OpIndex; index = index.Args[0] {
		if index.Imm<<min(trailingZeros(index.Args[1]), 4)%bytes != 0 {
			return false
		}
	}
	return true
}

func (z *vectoriser) tryGroup(first *ir.Value, count int64, at map[int64][]*ir.Value) {
	parts := []*ir.Value{first}
	for i := int64(1); i < count; i++ {
		candidates := at[first.Imm+i*first.Bytes()]
		for len(candidates) > 0 && (z.merged[candidates[0]] || z.rank[candidates[0]] < z.rank[first]-vectorWindow) {
			candidates = candidates[1:]
		}
		if at[first.Imm+i*first.Bytes()] = candidates; len(candidates) == 0 {
			return
		}
		parts = append(parts, candidates[0])
	}
	byRank := func(a, b *ir.Value) int { return cmp.Compare(z.rank[a], z.rank[b]) }
	earliest, latest := slices.MinFunc(parts, byRank), slices.MaxFunc(parts, byRank)
	// As nvcc does, load an unused part along with others, but not with only one.
	checks := len(parts) - len(slices.DeleteFunc(slices.Clone(parts), func(v *ir.Value) bool { return v.Op == ir.OpCheckRead }))
	if z.rank[latest]-z.rank[earliest] > vectorWindow || checks > 0 && (int(count)-checks < 3 && checks != int(count)) {
		return
	}
	// Loads move up to the earliest of them, and stores down to the latest.
	for _, part := range parts {
		passed := z.operations[z.rank[earliest]:z.rank[part]]
		conflicts := func(v *ir.Value) bool { return z.clobbers(v, part) || v.Has(ir.Volatile) }
		if part.Op == ir.OpStore {
			passed = z.operations[z.rank[part]+1 : z.rank[latest]+1]
			conflicts = func(v *ir.Value) bool { return z.interferes(v, part) || v.Has(ir.Volatile) }
		}
		if slices.ContainsFunc(passed, conflicts) {
			return
		}
	}
	leader := either(first.Op == ir.OpStore, latest, earliest)
	z.groups[leader] = parts
	for _, part := range parts {
		z.merged[part] = true
	}
}

func (z *vectoriser) emit(parts []*ir.Value) {
	lead := parts[max(slices.IndexFunc(parts, func(v *ir.Value) bool { return v.Op != ir.OpCheckRead }), 0)]
	op := lead.Operation
	op.Imm, op.Count = parts[0].Imm, uint8(len(parts))
	if op.Align = uint8(op.Bytes()); parts[0].Align < op.Align {
		z.wide[placedByUs(lead)] = true
	}
	args := []*ir.Value{lead.Args[0]}
	if op.Op == ir.OpStore {
		for _, part := range parts {
			args = append(args, z.reinterpret(part.Args[1], accessType(lead)))
		}
	}
	vector := z.Emit(op, args...)
	for i, part := range parts {
		if part.Op == ir.OpLoad {
			z.Pos = part.Pos
			z.replace(part, z.reinterpret(z.Emit(ir.Operation{Op: ir.OpExtract, Type: op.Type, Imm: int64(i)}, vector), part.Type))
		}
	}
}

// alignWideVariables replaces each variable that vectors rely on by one aligned for them.
func (u *unit) alignWideVariables(functions []*function) {
	aligned := map[*ir.Var]*ir.Var{}
	for v := range u.wide {
		if v.Align < vectorBytes {
			aligned[v] = new(*v)
			aligned[v].Align, u.original[aligned[v]] = vectorBytes, u.originalOf(v)
		}
	}
	if len(aligned) == 0 {
		return
	}
	substitute := func(v *ir.Var) *ir.Var { return cmp.Or(aligned[v], v) }
	for i, v := range u.module.Vars {
		u.module.Vars[i] = substitute(v)
	}
	for _, f := range functions {
		f.substituteVariables(substitute)
	}
}
