package ptx

// Registers and operands. The IR's pointers are all generic. PTX addresses each
// state space from zero, so a pointer whose space is plain from its origin is
// kept relative to that space, and converted only where it escapes.

import (
	"fmt"
	"strconv"

	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
)

// A class is a kind of register.
type class uint8

const (
	predicate class = iota
	short
	single
	word
	double
	long
	numClasses
)

var classes = [numClasses]struct{ prefix, declared string }{
	{"%p", "pred"}, {"%rs", "b16"}, {"%f", "f32"}, {"%r", "b32"}, {"%fd", "f64"}, {"%rd", "b64"},
}

func (c class) move() string { return "mov." + classes[c].declared }

type registers struct {
	names  []string // by value ID
	counts [numClasses]int
}

func (r *registers) fresh(c class) string {
	r.counts[c]++
	return classes[c].prefix + strconv.Itoa(r.counts[c])
}

func (r *registers) virtualRegisters() profile.VirtualRegisters {
	n := r.counts
	return profile.VirtualRegisters{Predicates: n[predicate], Bits32: n[short] + n[single] + n[word], Bits64: n[double] + n[long]}
}

func classFor(t ir.Type) class {
	return [...]class{ir.I1: predicate, ir.I32: word, ir.I64: long, ir.F32: single, ir.F64: double, ir.Ptr: long}[t]
}

// addressClass gives shared memory's addresses 32 bits, as nvcc does.
func addressClass(s ir.Space) class {
	if s == ir.Shared {
		return word
	}
	return long
}

func (f *function) classOf(v *ir.Value) class {
	if v.Type == ir.Ptr {
		return addressClass(f.spaces[v.ID])
	}
	return classFor(v.Type)
}

// name returns the register that holds v.
func (f *function) name(v *ir.Value) string {
	if f.names[v.ID] == "" {
		f.names[v.ID] = f.fresh(f.classOf(v))
	}
	return f.names[v.ID]
}

// undecided is the space of a phi none of whose arguments has been met.
const undecided = ir.ParamSpace + 1

func (f *function) findSpaces() {
	f.spaces = make([]ir.Space, f.NumValues())
	for _, p := range f.Params {
		switch {
		case !f.Kernel || p.Value.Type != ir.Ptr:
		case p.Aggregate():
			f.spaces[p.Value.ID] = ir.ParamSpace
		case p.Space == ir.Shared:
			f.spaces[p.Value.ID] = ir.Shared
		default:
			f.spaces[p.Value.ID] = ir.Global
		}
	}
	var derived []*ir.Value
	for v := range f.Values {
		for _, arg := range v.Args {
			if arg.Op == ir.OpAddr {
				f.spaces[arg.ID] = arg.Var.Space
			}
		}
		if v.Type == ir.Ptr && (v.Op == ir.OpIndex || v.Op == ir.OpPhi || v.Op == ir.OpSelect) {
			f.spaces[v.ID], derived = undecided, append(derived, v)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, v := range derived {
			space := f.commonSpace(v)
			changed = changed || space != f.spaces[v.ID]
			f.spaces[v.ID] = space
		}
	}
}

func (f *function) commonSpace(v *ir.Value) ir.Space {
	common := undecided
	for _, arg := range v.Args {
		if space := f.spaces[plain(arg).ID]; arg.Type == ir.Ptr && space != undecided {
			if common != undecided && common != space {
				return ir.Generic
			}
			common = space
		}
	}
	return common
}

// A view is a pointer as an address in some space.
type view struct {
	pointer *ir.Value
	space   ir.Space
}

// operand spells v as any instruction but an access takes it.
func (f *function) operand(v *ir.Value) string {
	switch v = plain(v); {
	case v.Type == ir.Ptr:
		return f.pointer(v, ir.Generic)
	case !v.IsConst() && v.Op != ir.OpUndef:
		return f.name(v)
	case v.Type == ir.I1:
		return f.compute(predicate, "mov.pred", strconv.FormatInt(-v.Imm, 10))
	case v.Type == ir.F32:
		return fmt.Sprintf("0f%08X", v.Bits())
	case v.Type == ir.F64:
		return fmt.Sprintf("0d%016X", v.Bits())
	}
	return strconv.FormatInt(v.Int(), 10)
}

func (f *function) operands(values []*ir.Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = f.operand(v)
	}
	return texts
}

// operandLike spells v in the form that the register of another value has.
func (f *function) operandLike(v, model *ir.Value) string {
	if v.Type == ir.Ptr {
		return f.pointer(v, f.spaces[model.ID])
	}
	return f.operand(v)
}

// inRegister is operand, for the instructions that take no constant.
func (f *function) inRegister(v *ir.Value) string {
	if v = plain(v); v.Type != ir.I1 && v.Type != ir.Ptr && (v.IsConst() || v.Op == ir.OpUndef) {
		return f.compute(classFor(v.Type), classFor(v.Type).move(), f.operand(v))
	}
	return f.operand(v)
}

// pointer returns a register that holds v as an address in space.
func (f *function) pointer(v *ir.Value, space ir.Space) string {
	key := view{plain(v), space}
	if f.converted[key] == "" {
		f.converted[key] = f.convert(key.pointer, space)
	}
	return f.converted[key]
}

func (f *function) convert(v *ir.Value, space ir.Space) string {
	switch own := f.spaces[v.ID]; {
	case space == own:
		return f.materialise(v)
	case space == ir.Shared:
		return f.compute(word, "cvt.u32.u64", f.compute(long, "cvta.to.shared.u64", f.pointer(v, ir.Generic)))
	case space != ir.Generic:
		return f.compute(long, "cvta.to."+spaceName(space)+".u64", f.pointer(v, ir.Generic))
	case own == ir.Shared:
		return f.compute(long, "cvta.shared.u64", f.compute(long, "cvt.u64.u32", f.pointer(v, own)))
	default:
		return f.compute(long, "cvta."+spaceName(own)+".u64", f.pointer(v, own))
	}
}

func (f *function) materialise(v *ir.Value) string {
	symbol, offset := f.symbolOf(v)
	switch {
	case v.IsConst() || v.Op == ir.OpUndef:
		return f.compute(long, "mov.u64", strconv.FormatInt(v.Imm, 10))
	case symbol == "":
		return f.name(v)
	case f.spaces[v.ID] == ir.Shared:
		return f.compute(word, "mov.u32", symbol)
	case offset != 0:
		return f.compute(long, "add.u64", f.compute(long, "mov.u64", symbol), strconv.FormatInt(offset, 10))
	}
	return f.compute(long, "mov.u64", symbol)
}

// symbolOf names what a pointer is the address of, if PTX has a name for it.
func (f *function) symbolOf(v *ir.Value) (symbol string, offset int64) {
	switch {
	case v.Op == ir.OpAddr && v.Var.Space == ir.Local:
		return f.depot(), f.frame[v.Var]
	case v.Op == ir.OpAddr:
		return identifier(v.Var.Symbol), 0
	case v.Op == ir.OpFuncAddr:
		return identifier(v.Func.Symbol), 0
	case v.Op == ir.OpParam && f.Params[v.Imm].Aggregate():
		return f.parameterName(v), 0
	}
	return "", 0
}

// address spells the bracketed operand of an access in space.
func (f *function) address(access *ir.Value, space ir.Space) string {
	pointer := plain(access.Args[0])
	base, offset := f.symbolOf(pointer)
	if base == "" || f.spaces[pointer.ID] != space {
		base, offset = f.pointer(pointer, space), 0
	}
	if offset += access.Imm; offset != 0 {
		return fmt.Sprintf("[%s+%d]", base, offset)
	}
	return "[" + base + "]"
}

// element spells the type in memory of size bytes that hold a t.
func element(t ir.Type, size uint8, signed bool) string {
	if t.IsFloat() {
		return t.String()
	}
	return fmt.Sprint(signLetter(signed), 8*int(size))
}

func signLetter(signed bool) string {
	if signed {
		return "s"
	}
	return "u"
}

func isSigned(p ir.Param) bool {
	return p.CType != nil && p.CType.Kind == ctype.Int && p.CType.Size < 4
}
