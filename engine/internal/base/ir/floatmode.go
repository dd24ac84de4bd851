package ir

// FloatMode is the liberties that a build takes with single precision, or the processor
// that it is for. The zero value follows IEEE 754 on a GPU.
type FloatMode struct {
	Flush        bool // -ftz=true
	ApproxDivide bool // -prec-div=false
	ApproxSqrt   bool // -prec-sqrt=false
	X86          bool // host code
}

// Apply returns an operation on F32 operands as the mode has it.
func (m FloatMode) Apply(o Operation) Operation {
	if m.Flush && (OpFAdd <= o.Op && o.Op <= OpTanh || OpFEq <= o.Op && o.Op <= OpFLe) {
		o.Flags |= Flush
	}
	if (m.ApproxDivide && o.Op == OpFDiv || m.ApproxSqrt && o.Op == OpSqrt) && !o.Has(Exact) {
		o.Flags |= Approx
	}
	return o
}
