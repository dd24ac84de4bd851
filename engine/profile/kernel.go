// Package profile holds, as plain data, what compiling and launching a kernel
// revealed: its resources, its counters and its modelled time.
package profile

import (
	"warpbook/devices"
	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/source"
)

// Kernel describes one build of a kernel.
type Kernel struct {
	// Name is as `c++filt -p` prints Symbol, such as "k<8, true>".
	Name, Symbol string
	Pos          source.Pos
	Params       []Param
	Device       *devices.Device
	// Flags spells the options that shaped the build, as nvcc takes them.
	Flags string

	// Registers counts 32-bit registers for each thread, as ptxas reports them.
	Registers int
	// RegisterLimit is the most that the build could use, and LimitReason what
	// set it, such as "-maxrregcount=32".
	RegisterLimit int
	LimitReason   string
	Frame
	SharedBytes int
	UsesBarrier bool
	// MaxThreads is the block size promised by __launch_bounds__, or zero.
	MaxThreads int
	// Instructions is the length of the machine code.
	Instructions int

	// Callees lists the functions that were not inlined.
	Callees   []Callee
	Variables []Variable
	// Pressure is in source order.
	Pressure []Pressure
	Remarks  []diag.Remark
}

// Param is a kernel's parameter.
type Param struct {
	Name string
	Type *ctype.Type
	// Shared marks OpenCL's __local pointer, whose argument is a size in bytes.
	Shared bool
}

// Frame is a function's use of local memory, for each thread. As with ptxas,
// the spill figures add up instructions in the code, not their executions.
type Frame struct {
	StackFrameBytes, SpillStoreBytes, SpillLoadBytes int
}

// Callee is a function that a kernel really calls.
type Callee struct {
	Name, Symbol string
	Frame
}

// Home is where a variable lives.
type Home string

// The homes of variables.
const (
	InRegisters Home = "registers"
	InUniform   Home = "uniform registers"
	InPredicate Home = "predicate"
	InConstant  Home = "constant memory"
	InShared    Home = "shared memory"
	InLocal     Home = "local memory"
	Spilled     Home = "spilled" // in registers, and for part of its life in local memory
	Gone        Home = "gone"
)

// Variable says what became of one of the user's variables.
type Variable struct {
	Name, Type string
	Pos        source.Pos
	Home       Home
	// Registers is the most that it holds at once, and Assigned names them all,
	// such as "R4-R11, R14".
	Registers int
	Assigned  string
	// Bytes is what it takes in local or shared memory. The variables' local
	// bytes, with the unnamed "(temporaries)", add up to the stack frames.
	Bytes int
	// Reason says why it is not in registers, and Cause where that was decided.
	Reason string
	Cause  source.Pos
}

// Pressure is the most registers that hold a value while a source line runs.
type Pressure struct {
	Pos       source.Pos
	Registers int
}

// VirtualRegisters counts the registers that PTX declares. They are names, of
// which there may be any number, and say little of the hardware's registers.
type VirtualRegisters struct {
	Predicates, Bits32, Bits64 int
}
