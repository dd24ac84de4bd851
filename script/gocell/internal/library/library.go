// Package library is the compiled code that cells can call.
//
// Compiled code can end the process, by filling the heap or the stack among other
// ways, and cannot be interrupted. So a cell reaches only what reviewed.txt lists,
// and each entry there says how it is guarded.
//
//	review.go    reads that list, from which symbols.go is generated
//	guard.go     wraps a function as its verdict says, with stream.go, print.go, prices.go and json.go
//	replace.go   has the functions that stand in for others, and generic/ the generic ones
//	importer.go  describes it all to go/types
package library

import (
	"embed"
	"go/token"
	"go/types"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// generic holds the generic parts of the standard library, one file a package.
//
//go:embed generic/*.txt
var generic embed.FS

// A Package is a package that cells can use.
type Package struct {
	Path string
	// Symbols holds functions and typed constants as themselves, variables as
	// addressable reflect.Values, and types as nil pointers to them.
	Symbols map[string]any
	// Generic is a Go file with the package's generic declarations, which
	// reflection cannot supply. It can use Symbols, exported or not.
	Generic string
	// Displays holds functions that take any number of values, and are given
	// each as a cell's last expression would be.
	Displays map[string]func(Value)
	// KeepsTypes names the functions in Symbols that are given a cell's values
	// with their types and methods. The others get what Value.Data would hold.
	KeepsTypes []string
}

// A Value is the result of a cell's last expression.
type Value struct {
	// Data is the value itself. A type that a cell declared appears as its
	// underlying type, with its fields named as FieldName expects.
	Data any
	// Text is the value as fmt.Print shows it, shortened if it is long.
	Text string
}

// Options configure a Library.
type Options struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Packages are offered beside the standard library. They, and the other
	// packages of their module, are trusted to ask for their own memory.
	Packages []Package
	// Cast returns what an interface holds, if a cell could assign it to what target points to.
	Cast func(value, target any) (reflect.Value, bool)
}

// A Library serves one Machine.
type Library struct {
	*Importer
	options Options
	machine *machine.Machine
	// replacements is made when it is first needed.
	replacements func() map[string]any
	// methods holds what Method has returned, by methodKey.
	methods sync.Map
	// current is the guarded call in progress, for the readers that it uses.
	current atomic.Pointer[call]
}

// New returns a Library of which nothing has been imported.
func New(m *machine.Machine, options Options) *Library {
	l := &Library{Importer: newImporter(), options: options, machine: m}
	l.replacements = sync.OnceValue(l.makeReplacements)
	return l
}

// Paths lists the standard packages that are offered.
func Paths() []string { return slices.Sorted(maps.Keys(reviewed().packages)) }

// Implicit returns the paths of the packages that need no import, by their names.
func (l *Library) Implicit() map[string]string {
	paths := map[string]string{}
	for path := range strings.FieldsSeq("bytes cmp errors fmt iter maps math math/bits math/rand os slices sort strconv strings sync time") {
		paths[packageName(path)] = path
	}
	for _, p := range l.options.Packages {
		paths[packageName(p.Path)] = p.Path
	}
	return paths
}

// Import declares the compiled part of a package, and returns the source of the rest, if any.
func (l *Library) Import(path string) (pkg *types.Package, source string, err error) {
	p, err := l.find(path)
	if err != nil {
		return nil, "", err
	}
	pkg = l.Package(path)
	for name, symbol := range p.Symbols {
		l.declare(pkg, name, symbol)
	}
	for name, display := range p.Displays {
		l.declare(pkg, name, func(values ...any) {
			for _, value := range values {
				display(l.ValueOf(value))
			}
		})
	}
	return pkg, p.Generic, nil
}

func (l *Library) find(path string) (Package, error) {
	for _, p := range l.options.Packages {
		if p.Path == path {
			return p, nil
		}
	}
	if !reviewed().packages[path] {
		return Package{}, unavailable(path)
	}
	p := Package{Path: path, Symbols: standardSymbols(path)}
	for name, replacement := range l.replacements() {
		if member, ok := strings.CutPrefix(name, path+"."); ok && token.IsIdentifier(member) {
			p.Symbols[member] = replacement
		}
	}
	source, _ := generic.ReadFile("generic/" + strings.ReplaceAll(path, "/", ".") + ".txt") // Most have none.
	p.Generic = string(source)
	return p, nil
}

// isOwn reports whether a package is of the same module as one in Options.Packages, or is this one.
func (l *Library) isOwn(path string) bool {
	module := func(path string) string { first, _, _ := strings.Cut(path, "/"); return first }
	return module(path) == module(reflect.TypeFor[Library]().PkgPath()) ||
		slices.ContainsFunc(l.options.Packages, func(p Package) bool { return module(p.Path) == module(path) })
}

// Refusal says why a name is not offered, if the review does. exists says whether a cell can see it.
func (l *Library) Refusal(name Name, exists bool) error {
	v := reviewed().verdicts[name]
	if !exists || name.Type != "" {
		v, _ = reviewed().of(name)
	}
	if v.treatment == refused {
		return v.refusal(name)
	}
	return nil
}

// NameOf returns the Name of something that a compiled package declares.
func NameOf(obj types.Object) Name {
	name := Name{Path: obj.Pkg().Path(), Member: obj.Name()}
	if fn, ok := obj.(*types.Func); ok && gotype.Receiver(fn) != nil {
		name.Type = gotype.Receiver(fn).Obj().Name()
	}
	return name
}
