package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"warpbook/devices"
	"warpbook/engine/internal/back/opt"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front"
	"warpbook/engine/source"
)

// Options shape a build. The zero value builds optimised CUDA for the default device.
type Options struct {
	Device *devices.Device
	// OpenCL compiles OpenCL C, as does a file name that ends in .cl.
	OpenCL bool
	// Defines holds NAME or NAME=VALUE.
	Defines, Undefines, IncludeDirs []string
	// ReadFile, if set, reads included files in place of source.ReadFile.
	ReadFile func(path string) ([]byte, error)

	MaxRegisters int  // -maxrregcount
	Debug        bool // -G
	// Restraint is how far -Xptxas -O is below 3.
	Restraint int
	FastMath  bool // --use_fast_math
	NoFMA     bool // -fmad=false
	// FastMath implies these three.
	FlushToZero  bool // -ftz=true
	ApproxDivide bool // -prec-div=false
	ApproxSqrt   bool // -prec-sqrt=false
	BypassL1     bool // -Xptxas -dlcm=cg

	Verbose    bool // -Xptxas -v
	NoWarnings bool // -w
	// RelaxedConstexpr is --expt-relaxed-constexpr.
	RelaxedConstexpr bool
	// CXX20 is -std=c++20.
	CXX20 bool
	// Unoptimised runs device code just as it was lowered, as a reference.
	Unoptimised bool

	// Cells makes the files one unit, in which the newest definition of a name wins.
	Cells bool
	// Only, if set, picks the kernels to build, by their name or their template's.
	// The others are still checked.
	Only func(name string, pos source.Pos) bool
	// Instantiate names instances of kernel templates to build, such as "k<8>".
	Instantiate []string
	// Arguments holds the types of a launch's arguments, such as "float*", from which
	// the template arguments that Instantiate leaves out are deduced. "void" says nothing.
	Arguments []string
	// Overrides sets macros, over the source's own #define, or else the template
	// parameters of kernels.
	Overrides map[string]string
	// Verify checks the compiler's own work after every stage.
	Verify bool
}

func (o Options) device() *devices.Device { return cmp.Or(o.Device, devices.Default()) }

// String spells the options that change a kernel's code, its device aside.
func (o Options) String() string {
	var words []string
	add := func(given bool, word ...any) {
		if given {
			words = append(words, fmt.Sprint(word...))
		}
	}
	add(o.MaxRegisters > 0, "-maxrregcount=", o.MaxRegisters)
	add(o.Debug, "-G")
	add(o.Restraint > 0, "-Xptxas -O", 3-o.Restraint)
	add(o.FastMath, "--use_fast_math")
	add(o.RelaxedConstexpr, "--expt-relaxed-constexpr")
	add(o.CXX20, "-std=c++20")
	add(o.NoFMA, "-fmad=false")
	add(o.FlushToZero, "-ftz=true")
	add(o.ApproxDivide, "-prec-div=false")
	add(o.ApproxSqrt, "-prec-sqrt=false")
	add(o.BypassL1, "-Xptxas -dlcm=cg")
	for _, define := range o.Defines {
		add(true, "-D", define)
	}
	for _, name := range o.Undefines {
		add(true, "-U", name)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Overrides)) {
		add(true, name, "=", o.Overrides[name])
	}
	return strings.Join(words, " ")
}

func (o Options) front() front.Options {
	if o.ReadFile == nil {
		o.ReadFile = source.ReadFile
	}
	return front.Options{
		OpenCL: o.OpenCL, Arch: 10 * int(o.Device.Capability), FastMath: o.FastMath, RelaxedConstexpr: o.RelaxedConstexpr, CXX20: o.CXX20,
		Floats:  ir.FloatMode{Flush: o.FastMath || o.FlushToZero, ApproxDivide: o.FastMath || o.ApproxDivide, ApproxSqrt: o.FastMath || o.ApproxSqrt},
		Defines: o.Defines, Undefines: o.Undefines, IncludeDirs: o.IncludeDirs, ReadFile: o.ReadFile,
		Cells: o.Cells, Instantiate: o.Instantiate, Arguments: o.Arguments, Overrides: o.Overrides, Only: o.Only,
	}
}

func (o Options) optimiser() opt.Options {
	options := opt.Options{Capability: int(o.Device.Capability), NoFMA: o.NoFMA, Verify: o.Verify}
	switch {
	case o.Unoptimised:
		options.Level = opt.Reference
	case o.Debug:
		options.Level = opt.Debug
	case o.Restraint == 3:
		options.Level = opt.PTXOnly
	}
	return options
}
