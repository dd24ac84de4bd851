package emu

import (
	"slices"
	"sync"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/trace"
)

// Kernel is a kernel with all that it calls, ready for any number of launches.
type Kernel struct {
	*Image
	Func *ir.Func
	// Routines starts with the kernel's own.
	Routines []*Routine
	Sites    *trace.Sites
	// Blocks lists the basic blocks of all routines, by number.
	Blocks []*ir.Block
	// StaticSharedBytes is the room that __shared__ variables of fixed size take.
	StaticSharedBytes int64
	sanitize.Barriers

	routines  map[*ir.Func]*Routine
	addressed map[*ir.Func]bool
	// shared holds the variables of fixed size, then one window for all extern ones.
	shared     []Window
	sharedIDs  map[string]memory.ID
	globals    []*memory.Region
	uses       [ir.NumOps]bool
	operations int
	// polls says that a thread may wait for another through memory, or see in what order atomics ran.
	polls bool
	races func() *sanitize.Kernel
	idle  sync.Pool
	// widest holds the size of the widest store to each target, and storesPairs says that one to global memory may be of two bytes.
	widest      map[storeTarget]int64
	storesPairs bool
}

// Window is the place of a variable in shared, local or parameter memory.
type Window struct {
	Var          *ir.Var
	Offset, Size int64
}

// widestAccess is the alignment that suits any access.
const widestAccess = 16

// Prepare decodes a kernel of the image.
func (im *Image) Prepare(f *ir.Func) *Kernel {
	reach := im.Module.Reach(f)
	k := &Kernel{
		Image: im, Func: f, Sites: trace.NewSites(reach.Funcs), Barriers: sanitize.FindBarriers(reach.Funcs),
		routines: map[*ir.Func]*Routine{}, sharedIDs: map[string]memory.ID{},
	}
	k.races = sync.OnceValue(func() *sanitize.Kernel { return sanitize.NewKernel(k.Sites) })
	k.placeVariables(reach.Vars)
	k.findWidestStores()
	for number, f := range reach.Funcs {
		r := decode(f, false, k.Leaf)
		r.number, r.FirstBlock = number, len(k.Blocks)
		k.Routines, k.routines[f], k.Blocks = append(k.Routines, r), r, append(k.Blocks, r.Order...)
	}
	for _, r := range k.Routines {
		k.operations += len(r.code)
		for pc := range r.code {
			if in := &r.code[pc]; in.kind != kindEnter {
				k.uses[in.Op], in.site, in.callee = true, k.Sites.Of(in.Value), k.routines[in.Func]
				k.polls = k.polls || in.polls || in.Op == ir.OpSleep || in.Op == ir.OpLoad && in.Has(ir.Volatile|ir.Bypass)
			}
		}
	}
	if k.Uses(ir.OpCallIndirect) {
		k.addressed = map[*ir.Func]bool{}
		im.Module.AddressTaken(func(f *ir.Func) { k.addressed[f] = true })
	}
	return k
}

func (k *Kernel) placeVariables(vars []*ir.Var) {
	var dynamic []*ir.Var
	place := func(v *ir.Var, offset int64) {
		k.sharedIDs[v.Symbol] = memory.FirstShared + memory.ID(len(k.shared))
		k.shared = append(k.shared, Window{v, offset, v.Size})
	}
	for _, v := range vars {
		switch {
		case v.Space != ir.Shared:
			k.globals = append(k.globals, k.Variables[v.Symbol])
		case v.Dynamic:
			dynamic = append(dynamic, v)
		default:
			offset := ir.AlignUp(k.StaticSharedBytes, max(v.Align, 1))
			place(v, offset)
			k.StaticSharedBytes = offset + v.Size
		}
	}
	for i, v := range dynamic {
		if i == 0 {
			k.StaticSharedBytes = ir.AlignUp(k.StaticSharedBytes, widestAccess)
			place(v, k.StaticSharedBytes)
		}
		k.sharedIDs[v.Symbol] = k.sharedIDs[dynamic[0].Symbol]
	}
}

// Leaf returns the bits of a leaf that is neither a parameter nor a local's address.
func (k *Kernel) Leaf(v *ir.Value) uint64 {
	if v.Op == ir.OpAddr && v.Var.Space == ir.Shared {
		return k.sharedIDs[v.Var.Symbol].Base()
	}
	return k.Image.Leaf(v)
}

// Routine returns the decoded form of a function that the kernel may reach, or nil.
func (k *Kernel) Routine(f *ir.Func) *Routine { return k.routines[f] }

// AddressTaken reports whether a call through a pointer may reach a function.
func (k *Kernel) AddressTaken(f *ir.Func) bool { return k.addressed[f] }

// Operations returns how many the kernel and its callees hold.
func (k *Kernel) Operations() int { return k.operations }

// Uses reports whether the kernel or a callee holds any of the operations.
func (k *Kernel) Uses(ops ...ir.Op) bool {
	return slices.ContainsFunc(ops, func(op ir.Op) bool { return k.uses[op] })
}

// callBytes is the least stack that a call takes: a return
// address and a pair of saved registers.
const callBytes = 16

// stackBytes returns the stack that a thread needs if no function recurses.
func (k *Kernel) stackBytes() (bytes int64) {
	for _, r := range k.Routines {
		bytes += r.FrameBytes + callBytes
	}
	return bytes
}
