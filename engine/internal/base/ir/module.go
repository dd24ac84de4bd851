// Package ir is the one intermediate form of the compiler: typed SSA, used for
// lowered, optimised and machine code, on the device and on the host.
//
// Values have only the types that registers have. A bool, char or short is an
// I32 that its producer has already extended, a half is an I32 of its bits, and
// an aggregate lives in memory and is passed and returned through a pointer.
// Lowering gives every local variable a Var and leaves SSA form to the optimiser.
// There is no switch and no unwinding: lowering spells both as branches.
//
// Optimisation must not erase a bug. A pass that removes an access which could
// be a program's only sign of one leaves a check operation in its place. Checks
// run, but cost no registers, counters or modelled time.
package ir

import (
	"warpbook/engine/ctype"
	"warpbook/engine/source"
)

// Module is all the device code or all the host code of a program.
type Module struct {
	// Host code runs on one thread. It calls bodiless functions that Go
	// provides, and integer division by zero stops it.
	Host  bool
	Funcs []*Func
	// Vars holds every variable outside a stack frame, __shared__ ones included.
	Vars []*Var
}

// Func returns the function with the given symbol, or nil.
func (m *Module) Func(symbol string) *Func {
	for _, f := range m.Funcs {
		if f.Symbol == symbol {
			return f
		}
	}
	return nil
}

// Space is a kind of memory. Pointers hold generic addresses whatever their
// space, so a Space on an operation only records what is known of its address.
type Space uint8

// The spaces. Host code leaves every access Generic, and its statics Global.
const (
	Generic Space = iota
	Global
	Shared
	Local
	Constant
	ParamSpace
)

var spaceNames = []string{"generic", "global", "shared", "local", "constant", "param"}

func (s Space) String() string { return spaceNames[s] }

// Var is a variable in memory.
type Var struct {
	// Name is the user's name for it, and is empty for temporaries and literals.
	Name string
	// Symbol is unique in the module. A local has none.
	Symbol      string
	Space       Space
	Size, Align int64
	CType       *ctype.Type
	Pos         source.Pos
	// HiddenBy is the declaration of a local that hides this variable, if any.
	HiddenBy source.Pos

	// Init holds the first bytes of a Global or Constant variable; the rest are zero.
	Init   []byte
	Relocs []Reloc

	ReadOnly bool
	Managed  bool
	// Dynamic marks extern __shared__ arrays, which all name the launch's bytes.
	Dynamic bool
	// Device marks host code's view of the device variable with the same Symbol.
	Device bool
	// Spill marks a slot made by the register allocator.
	Spill bool
	// Handover marks a local that stands for the registers in which a call
	// returns a composite. It takes no room in the hardware's frame.
	Handover bool
	// CountsCalls marks the bound of a check on the depth of a recursion that has become a loop.
	CountsCalls bool
}

// IsUsers reports whether v is a variable that the user declared. It is false of nil.
func (v *Var) IsUsers() bool { return v != nil && v.Name != "" && !v.Pos.InSystemHeader() }

// Reloc puts the address of Var or Func, plus Addend, at Offset in a variable.
// Clones of a module share it, so Func stands for the function with its Symbol.
type Reloc struct {
	Offset, Addend int64
	Var            *Var
	Func           *Func
}

// Inline is what the source asks of the inliner.
type Inline uint8

// The requests.
const (
	InlineAuto Inline = iota
	InlineAlways
	InlineNever
)

// Func is a function or a kernel.
type Func struct {
	// Name is as `c++filt -p` prints Symbol, such as "k<8, true>".
	Name, Symbol string
	Pos          source.Pos
	// Kernel marks a __global__ function. In a host module it has no blocks,
	// and its address stands for the device's kernel with the same Symbol.
	Kernel bool
	// System marks a function of a built-in header. Inlined, its operations
	// take the position of the call.
	System bool
	// ReturnsInLoop says that a loop in its source, or in that of a function inlined in it, holds a return statement.
	ReturnsInLoop bool
	Inline        Inline
	Bounds        LaunchBounds

	Params []Param
	Result Type
	Locals []*Var
	// Blocks starts with the entry, which has no predecessors. It is empty for
	// a function that is defined elsewhere.
	Blocks []*Block
	// Settled lists the if statements that have no branch, because their condition is a constant.
	Settled []source.Pos

	leaves         map[leafKey]*Value
	values, blocks int32
}

// LaunchBounds holds __launch_bounds__ and __maxnreg__. Zero means not given.
type LaunchBounds struct {
	MaxThreads, MinBlocks, MaxRegisters int
}

// Param is a parameter. A kernel's aggregate parameter is a Ptr to its bytes in
// read-only ParamSpace, with the aggregate as its CType.
type Param struct {
	Name  string
	Value *Value
	// CType is set for kernels.
	CType    *ctype.Type
	Restrict bool
	// Space is known for a pointer that OpenCL C qualifies. The argument for a
	// Shared one is a size in bytes, which the launch sets aside.
	Space Space
	// Object is what a device function's pointer stands for, where the source
	// passes a composite by value. Result marks the one through which it returns one.
	// Handover marks a result that points at a Handover variable.
	Object           *ctype.Type
	Result, Handover bool
}

// Aggregate reports whether a kernel's parameter is passed in ParamSpace.
func (p Param) Aggregate() bool {
	return p.CType != nil && p.Value.Type == Ptr && p.CType.Kind != ctype.Pointer
}

// AddParam appends a parameter and returns its value.
func (f *Func) AddParam(t Type, p Param) *Value {
	p.Value = f.NewValue(Operation{Op: OpParam, Type: t, Imm: int64(len(f.Params))}, f.Pos)
	f.Params = append(f.Params, p)
	return p.Value
}

// NumValues bounds the IDs of f's values, for tables indexed by them.
func (f *Func) NumValues() int { return int(f.values) }

// NumBlocks bounds the IDs of f's blocks.
func (f *Func) NumBlocks() int { return int(f.blocks) }

// Values yields the values of every block, in order.
func (f *Func) Values(yield func(*Value) bool) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if !yield(v) {
				return
			}
		}
	}
}

// AlignUp rounds an offset up to a multiple of align, in which zero stands for one.
func AlignUp(n, align int64) int64 {
	align = max(align, 1)
	return (n + align - 1) / align * align
}

// GCD returns the greatest stride that divides two others. Zero stands for no stride.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
