package gpu

import (
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"reflect"
	"strings"
	"sync"

	"warpbook/script/gocell"
)

// Path is the import path of this package.
const Path = "warpbook/script/gpu"

// Package returns this package as cells see it, with s as its Session.
func (s *Session) Package() gocell.Package {
	symbols := map[string]any{
		"Compile": s.Compile, "CompileOpenCL": s.CompileOpenCL, "Info": s.Info, "Launch": s.Launch, "Try": Try,
		"Sweep": s.Sweep, "LastSweep": s.LastSweep, "Device": s.describeDevice, "UseDevice": s.UseDevice, "Devices": s.Devices,
		"IR": s.IR, "PTX": s.PTX, "Asm": s.Asm, "Regs": s.Regs, "Why": s.Why, "Profile": s.Profile,
		"Occupancy": s.Occupancy, "Compare": s.Compare, "CompareBuilds": s.CompareBuilds,
		"Plot": s.Plot, "Bars": s.Bars, "Table": s.Table, "Heatmap": s.Heatmap, "Image": s.Image,
		"Dim": Dim, "Blocks": Blocks, "ToHalf": ToHalf, "ToBFloat16": ToBFloat16,

		"Axes": (*Axes)(nil), "BFloat16": (*BFloat16)(nil), "Difference": (*Difference)(nil), "Dim3": (*Dim3)(nil),
		"Half": (*Half)(nil), "Kernel": (*Kernel)(nil), "Memory": (*Memory)(nil), "Point": (*Point)(nil),
		"Row": (*Row)(nil), "Run": (*Run)(nil), "Shared": (*Shared)(nil), "SweepResult": (*SweepResult)(nil),
		"Usage": (*Usage)(nil), "Values": (*Values)(nil), "View": (*View)(nil),

		"allocate": func(slice any, n int) *Memory { return s.NewMemory(reflect.TypeOf(slice).Elem(), n) },
		"locate":   func(slice any, name string) *Memory { return s.locate(reflect.TypeOf(slice).Elem(), name) },
	}
	return gocell.Package{
		Path: Path, Symbols: symbols, Generic: string(must(files.ReadFile("buffer.go"))), KeepsTypes: []string{"Table"},
		Displays: map[string]func(gocell.Value){"Show": func(v gocell.Value) { s.show(v.Data, func() string { return v.Text }) }},
	}
}

// Help returns the declaration and the comment of a name such as "Launch" or
// "Buffer.Read", or nothing.
func Help(name string) string { return helpTexts()[name] }

var helpTexts = sync.OnceValue(func() map[string]string {
	fset := token.NewFileSet()
	var parsed []*ast.File
	for _, name := range must(fs.Glob(files, "*.go")) {
		parsed = append(parsed, must(parser.ParseFile(fset, name, must(files.ReadFile(name)), parser.ParseComments)))
	}
	pkg, texts := must(doc.NewFromFiles(fset, parsed, Path)), map[string]string{}
	add := func(name string, decl ast.Decl, comment string) {
		var text strings.Builder
		check(format.Node(&text, fset, decl))
		texts[name] = text.String() + "\n\n" + comment
	}
	functions := pkg.Funcs
	for _, t := range pkg.Types {
		add(t.Name, t.Decl, t.Doc)
		functions = append(functions, t.Funcs...)
		for _, m := range t.Methods {
			add(t.Name+"."+m.Name, m.Decl, m.Doc)
		}
	}
	for _, f := range functions {
		add(f.Name, f.Decl, f.Doc)
	}
	return texts
})
