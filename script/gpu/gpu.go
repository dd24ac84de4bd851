// Package gpu compiles CUDA C++ and OpenCL C, and launches it on an emulated
// GPU. It is the gpu of a notebook's Go cells, and an ordinary Go package.
//
// It is made for experiments, so a failure panics with an error that says what
// went wrong; in a notebook that stops the cell. Try turns it into a result.
//
// The functions of the package use one shared Session, which prints to
// standard output.
//
// In the source, gpu.go has those functions and session.go their state. Code is
// compiled by module.go and build.go. Data is held by buffer.go and memory.go, laid
// out by layout.go, and passed to a kernel by arguments.go and launch.go. The rest
// is sweeps, views, saved files, and in cell.go the package as a cell sees it.
package gpu

import (
	"embed"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"warpbook/devices"
)

// files holds the source of the package's API: a notebook interprets its
// generic part, and shows its comments as help.
//
//go:embed gpu.go buffer.go memory.go difference.go half.go launch.go result.go sweep.go view.go
var files embed.FS

var shared = sync.OnceValue(func() *Session { return NewSession(Config{}) })

// A failure is a panic of this package.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// Try calls f, and returns the failure of a build, a launch or a buffer that
// stopped it, if any.
func Try(f func()) (err error) {
	defer func() {
		p := recover()
		if cause, ok := p.(error); ok {
			if failed, ok := errors.AsType[failure](cause); ok {
				err = failed.error
				return
			}
		}
		if p != nil {
			panic(p)
		}
	}()
	f()
	return nil
}

// Compile builds CUDA C++ with nvcc's flags, and makes its kernels available by
// name. The source can use what %%kernel cells define.
func Compile(source string, flags ...string) []Kernel { return shared().Compile(source, flags...) }

// CompileOpenCL is Compile for OpenCL C.
func CompileOpenCL(source string, flags ...string) []Kernel {
	return shared().CompileOpenCL(source, flags...)
}

// Info returns a kernel's registers and memory use, when built with any extra flags.
func Info(kernel string, flags ...string) Kernel { return shared().Info(kernel, flags...) }

// Launch runs a kernel, such as "saxpy" or "reduce<256>", and waits for it. A
// template's missing types are deduced from the arguments, buffers first.
//
// Grid and block are each an int or a Dim. The arguments are converted to the
// kernel's parameters: a Buffer or nil to a pointer, a number to any number
// that can hold it, and a struct to a C struct of the same shape. A slice, or a
// pointer to a variable, is copied to the device and back. One more argument,
// Shared(bytes), asks for dynamic shared memory.
//
// A race or a read of an unset value is shown, and kept in the Run's Findings. Any other fault fails.
func Launch(kernel string, grid, block any, args ...any) *Run {
	return shared().Launch(kernel, grid, block, args...)
}

// Sweep calls launch at every combination of the axes, and shows a table and
// charts of the results.
//
// An axis named device, maxrregcount or flags changes the build, and one named
// like a macro or a template parameter of the kernel sets it. Every point
// starts from the same buffer contents, which are restored at the end. A point
// that fails to build, to launch or to meet an Expect stays as a row, with its
// reason.
func Sweep(kernel string, axes Axes, launch func(Point)) *SweepResult {
	return shared().Sweep(kernel, axes, launch)
}

// LastSweep returns the newest sweep, even one that was interrupted, or nil.
func LastSweep() *SweepResult { return shared().LastSweep() }

// Device describes the GPU that kernels are built for. Changing what it returns
// changes nothing; for a GPU of your own, give UseDevice a file.
func Device() *devices.Device { return shared().describeDevice() }

// UseDevice selects a GPU by its name, or by the path of its file.
func UseDevice(name string) { shared().UseDevice(name) }

// Devices lists the GPUs, and describes the one in use.
func Devices() View { return shared().Devices() }

// IR shows a kernel's optimised IR beside its source, or the IR after one pass.
func IR(kernel string, afterPass ...string) View { return shared().IR(kernel, afterPass...) }

// PTX shows a kernel's PTX beside its source.
func PTX(kernel string) View { return shared().PTX(kernel) }

// Asm shows a kernel's machine code, with its physical registers and spills.
func Asm(kernel string) View { return shared().Asm(kernel) }

// Regs shows where each variable of a kernel lives, and register pressure by line.
func Regs(kernel string) View { return shared().Regs(kernel) }

// Why explains each byte of a kernel's local memory, and the compiler's decisions.
func Why(kernel string) View { return shared().Why(kernel) }

// Profile shows where the time went in the last launch, or in a kernel's last.
func Profile(kernel ...string) View { return shared().Profile(kernel...) }

// Occupancy shows how many blocks fit on an SM, and what limits them. What
// usage leaves at zero comes from the kernel and its last launch; with an empty
// name, usage stands alone.
func Occupancy(kernel string, usage Usage) View { return shared().Occupancy(kernel, usage) }

// Compare sets two kernels side by side. It runs their last launches again from
// the same memory, which it restores, and says whether their outputs differ.
func Compare(a, b string) View { return shared().Compare(a, b) }

// CompareBuilds is Compare for one kernel under two sets of extra flags. If a
// whole program launched it, that runs twice, and what it prints is compared.
func CompareBuilds(kernel, flagsA, flagsB string) View {
	return shared().CompareBuilds(kernel, flagsA, flagsB)
}

// Show displays values at once, as the last expression of a cell is displayed.
func Show(values ...any) { shared().Show(values...) }

// Plot draws lines. Each series is a slice or Buffer of numbers, after a string
// that names it if you like. A first series that is followed by others gives x:
//
//	gpu.Plot("time", "block", blocks, "naive", a, "tiled", b)
func Plot(title string, series ...any) View { return shared().Plot(title, series...) }

// Bars draws a bar for each label. Series are given as in Plot.
func Bars(title string, labels []string, series ...any) View {
	return shared().Bars(title, labels, series...)
}

// Table shows a slice or Buffer of structs, a map, or a slice of rows. The
// header replaces the names of the columns.
func Table(rows any, header ...string) View { return shared().Table(rows, header...) }

// Heatmap colours a slice of rows, or a slice or Buffer with width values in a row.
func Heatmap(title string, values any, width ...int) View {
	return shared().Heatmap(title, values, width...)
}

// Image shows an image.Image, or a slice or Buffer with width pixels in a row.
// A pixel is a grey level, or an array or struct of red, green and blue. Levels
// run to 255 for bytes; other numbers are scaled to their range.
func Image(pixels any, width ...int) View { return shared().Image(pixels, width...) }

func allocate(slice any, n int) *Memory { return shared().NewMemory(reflect.TypeOf(slice).Elem(), n) }

func locate(slice any, name string) *Memory {
	return shared().locate(reflect.TypeOf(slice).Elem(), name)
}
