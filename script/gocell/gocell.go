// Package gocell runs notebook cells of Go, with the results that compiled Go
// gives and without a Go toolchain.
//
// The interpreter, yaegi, is dependable only on a small part of the language,
// so it never sees a user's text. A cell is checked by go/types and translated
// into that part: flat functions of assignments, calls and gotos over
// variables that are all declared at the top. Methods, interfaces, generics,
// closures, maps, channels, defer and constants are gone by then, replaced by
// plain functions and by calls of helpers.
//
// Variables and functions live in slots that the Interpreter owns. Each cell
// gets a fresh yaegi that is handed pointers to the slots it uses, so a
// redefinition is seen by older code, and a finished cell's code is garbage.
//
// This package is the translation. translate.go and unit.go drive it, and
// function.go, routine.go and toplevel.go make functions; shape.go decides how
// values are stored, and hot.go what bypasses yaegi. The other files are named for
// what they translate, except stale.go and forget.go, which follow redefinitions.
// Under internal are:
//
//	check    parsing and type checking
//	library  the compiled code that cells can call, and its guards
//	machine  what running code needs: goroutines, interrupts, memory, defer
//	hot      arithmetic without yaegi
//	box      a cell's types inside interfaces
//	weigh    the size of a value, before compiled code looks through it
//	gotype   questions about types
package gocell

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io"
	"maps"
	"reflect"
	"slices"
	"sync"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/check"
	"warpbook/script/gocell/internal/library"
	"warpbook/script/gocell/internal/machine"
)

// Options configure an Interpreter.
type Options struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Packages are offered beside the standard library, and need no import.
	Packages []Package
	// Show is given each value of type ShowType that a call returns and that
	// nothing uses, a cell's last expression aside.
	Show     func(value any)
	ShowType reflect.Type
	// MemoryBytes bounds what cells may allocate. Zero means 4 GiB.
	MemoryBytes int64
	// Admit, if set, may refuse a large allocation for the sake of what is already held.
	Admit func(bytes int64) error
}

type (
	// A Package is a package that cells can use.
	Package = library.Package
	// A Value is the result of a cell's last expression.
	Value = library.Value
	// Errors lists what is wrong with a cell. None of the cell has run.
	Errors = check.Errors
	// A Panic is what stopped a running cell: a panic, a limit or an interrupt.
	Panic = machine.Panic
	// An Exit is the cause of a Panic when a cell calls os.Exit or log.Fatal.
	Exit = machine.Exit
)

// CompareKeys orders the keys of a map as fmt does.
func CompareKeys(a, b reflect.Value) int { return box.CompareKeys(a, b) }

// Data returns an argument of a function in Package.KeepsTypes as Value.Data would have it.
func Data(value any) any { return box.Open(value) }

// Part gives its type back to a part of the Data of whole. The index is that of a
// struct's field, 1 for what a map stores, and otherwise 0.
func Part(whole any, index int, part any) any { return box.Part(whole, index, part) }

// Sprint prints such an argument, or a Part of one, as the cell would.
func Sprint(value any) string { return fmt.Sprint(box.Operand(value)) }

// An Interpreter holds what the cells so far have defined. Its methods must be
// called one at a time.
type Interpreter struct {
	options Options
	scope   *check.Scope

	globals  map[*types.Var]reflect.Value // pointers to the variables
	routines map[*types.Func]*routine

	// typeMu guards the types of library, and shapes, which running goroutines consult.
	typeMu  sync.Mutex
	library *library.Library
	shapes  *shapes

	translating sync.WaitGroup // see translate
	machine     *machine.Machine
}

// New returns an Interpreter in which nothing is defined.
func New(options Options) *Interpreter {
	if options.MemoryBytes == 0 {
		options.MemoryBytes = 4 << 30
	}
	if options.Admit == nil {
		options.Admit = func(int64) error { return nil }
	}
	in := &Interpreter{
		options:  options,
		globals:  map[*types.Var]reflect.Value{},
		routines: map[*types.Func]*routine{},
	}
	files := token.NewFileSet()
	in.machine = machine.New(machine.Options{Files: files, Stderr: options.Stderr, MemoryBytes: options.MemoryBytes, Admit: options.Admit})
	in.library = library.New(in.machine, library.Options{
		Stdin: options.Stdin, Stdout: options.Stdout, Stderr: options.Stderr, Packages: options.Packages, Cast: in.castFor,
	})
	in.scope = check.NewScope(files, in.library, func(syntax *ast.FuncDecl, info *types.Info) {
		in.routines[info.Defs[syntax.Name].(*types.Func)] = &routine{decl: &declaration{syntax: syntax, info: info}}
	})
	in.shapes = &shapes{library: in.library}
	return in
}

// Run runs one cell, which error messages call name. The cell mixes
// declarations and statements freely, or is a whole main package. Run returns
// the values of a final expression, and an Errors or a *Panic on failure.
func (in *Interpreter) Run(ctx context.Context, name, code string) ([]Value, error) {
	t, err := in.translate(ctx, name, code)
	if err != nil {
		return nil, err
	}
	defer in.forget()
	t.install()
	var outdated []types.Object
	for _, name := range slices.Sorted(maps.Keys(t.cell.Declared)) {
		outdated = append(outdated, in.replace(t.cell.Declared[name]))
	}
	err = in.machine.Run(ctx, t.run)
	values, defined := t.outcome.take()
	for _, v := range defined {
		outdated = append(outdated, in.replace(v))
	}
	for _, obj := range outdated {
		if obj != nil {
			in.remarkOnUsers(obj)
		}
	}
	return values, err
}

// Close stops the goroutines that cells have left running.
func (in *Interpreter) Close() { in.machine.Stop(context.Canceled) }

// Variables returns the cells' variables themselves, which can be set. See
// Value.Data for their types.
func (in *Interpreter) Variables() map[string]reflect.Value {
	in.translating.Wait()
	variables := map[string]reflect.Value{}
	for name, obj := range in.scope.Names {
		if v, ok := obj.(*types.Var); ok {
			variables[name] = in.globals[v].Elem()
		}
	}
	return variables
}
