package library

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"math/big"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"warpbook/script/gocell/internal/gotype"
)

var update = flag.Bool("update", false, "rewrite symbols.go")

// standardPackages returns the reviewed packages as the Go compiler sees them.
var standardPackages = sync.OnceValue(func() (list []*types.Package) {
	listing, err := exec.Command("go", append([]string{"list", "-export", "-f", "{{.Export}}"}, Paths()...)...).Output()
	if err != nil {
		panic(err)
	}
	files := strings.Split(string(listing), "\n")
	im := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[slices.Index(Paths(), path)])
	})
	for _, path := range Paths() {
		pkg, err := im.Import(path)
		if err != nil {
			panic(err)
		}
		list = append(list, pkg)
	}
	return list
})

func exported(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			objects = append(objects, pkg.Scope().Lookup(name))
		}
	}
	return objects
}

func isGeneric(obj types.Object) bool {
	t, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList })
	constraint, isInterface := obj.Type().Underlying().(*types.Interface)
	return ok && t.TypeParams() != nil || isInterface && !constraint.IsMethodSet()
}

// isRefused reports whether the review refuses a package-level name. A * covers only functions.
func isRefused(obj types.Object) bool {
	_, isFunction := obj.(*types.Func)
	return new(Library).Refusal(NameOf(obj), !isFunction) != nil
}

// functions returns the compiled functions and methods of the reviewed packages.
func functions() map[Name]*types.Signature {
	found := map[Name]*types.Signature{}
	for _, pkg := range standardPackages() {
		for _, obj := range exported(pkg) {
			switch obj := obj.(type) {
			case *types.Func:
				if !isGeneric(obj) {
					found[NameOf(obj)] = obj.Signature()
				}
			case *types.TypeName:
				for s := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
					if s.Obj().Exported() && !obj.IsAlias() && !isGeneric(obj) {
						found[Name{pkg.Path(), obj.Name(), s.Obj().Name()}] = s.Type().(*types.Signature)
					}
				}
			}
		}
	}
	return found
}

func TestEveryFunctionHasAVerdictThatFitsIt(t *testing.T) {
	replacements := New(nil, Options{}).replacements()
	for name, sig := range functions() {
		v, ok := reviewed().of(name)
		switch {
		case !ok:
			t.Errorf("%s has not been reviewed", name)
		case v.treatment == replaced && replacements[name.String()] == nil:
			t.Errorf("%s has no replacement", name)
		case v.treatment == priced && priceOf(name) == nil:
			t.Errorf("%s has no price", name)
		case v.treatment == harmless:
			for param := range sig.Params().Variables() {
				if methods, ok := param.Type().Underlying().(*types.Interface); ok && !methods.Empty() {
					t.Errorf("%s is not harmless: it may call the methods of %s", name, param.Type())
				}
			}
		}
	}
}

func TestTheReviewNamesOnlyWhatExists(t *testing.T) {
	members := map[string]bool{others: true}
	for name := range functions() {
		members[name.Member] = true
	}
	for _, pkg := range standardPackages() {
		for _, obj := range exported(pkg) {
			members[obj.Name()] = true
			for s := range types.NewMethodSet(obj.Type()).Methods() {
				members[s.Obj().Name()] = true
			}
		}
	}
	for name := range reviewed().verdicts {
		if name.Path != "" && !members[name.Member] {
			t.Errorf("there is no %s", name)
		}
	}
}

func TestEveryGenericDeclarationIsSupplied(t *testing.T) {
	for _, pkg := range standardPackages() {
		p, _ := New(nil, Options{}).find(pkg.Path())
		file, _ := parser.ParseFile(token.NewFileSet(), "", p.Generic, 0)
		for _, obj := range exported(pkg) {
			if isGeneric(obj) && !isRefused(obj) && (p.Generic == "" || !declares(file, obj.Name())) {
				t.Errorf("generic/ lacks %s", NameOf(obj))
			}
		}
	}
}

func declares(file *ast.File, name string) bool {
	for node := range ast.Preorder(file) {
		if fn, ok := node.(*ast.FuncDecl); ok && fn.Name.Name == name {
			return true
		}
		if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == name {
			return true
		}
	}
	return false
}

// A type of another package would have only the methods of a hidden type, which is safe but of little use.
func TestNoUnreviewedPackageCanBeReached(t *testing.T) {
	check := func(name Name, from types.Type) {
		gotype.Mentions(from, func(part types.Type) bool {
			if named, ok := part.(*types.Named); ok && named.Obj().Pkg() != nil && !reviewed().packages[named.Obj().Pkg().Path()] {
				t.Errorf("%s leads to %s", name, named)
			}
			return false
		})
	}
	for name, sig := range functions() {
		if v, _ := reviewed().of(name); v.treatment != refused {
			check(name, sig)
		}
	}
	for _, pkg := range standardPackages() {
		for _, obj := range exported(pkg) {
			if fields, ok := obj.Type().Underlying().(*types.Struct); ok && !isRefused(obj) {
				for field := range fields.Fields() {
					if field.Exported() {
						check(NameOf(obj), field.Type())
					}
				}
			}
		}
	}
}

func TestAReplacementHasTheTypeOfWhatItReplaces(t *testing.T) {
	l := New(nil, Options{})
	for _, path := range Paths() {
		for member, original := range standardSymbols(path) {
			replacement, ok := l.replacements()[path+"."+member]
			if ok && reflect.TypeOf(original).Kind() == reflect.Func && reflect.TypeOf(replacement) != reflect.TypeOf(original) {
				t.Errorf("%s.%s is a %T, and its replacement a %T", path, member, original, replacement)
			}
		}
	}
}

func TestSymbolsAreThoseOfTheReview(t *testing.T) {
	var cases strings.Builder
	imports := map[string]string{}
	for _, pkg := range standardPackages() {
		qualifier := pkg.Name()
		if qualifier == "rand" {
			qualifier = strings.ReplaceAll(pkg.Path(), "/", "")
		}
		var entries []string
		for _, obj := range exported(pkg) {
			if !isGeneric(obj) && !isRefused(obj) {
				entries = append(entries, fmt.Sprintf("%q: %s,", obj.Name(), spell(obj, qualifier+"."+obj.Name())))
			}
		}
		if len(entries) > 0 {
			if imports[pkg.Path()] = ""; qualifier != pkg.Name() {
				imports[pkg.Path()] = qualifier
			}
			fmt.Fprintf(&cases, "case %q:\nreturn map[string]any{\n%s}\n", pkg.Path(), wrap(entries))
		}
	}
	var text bytes.Buffer
	text.WriteString("// Code generated from reviewed.txt by go test -run Symbols -update. DO NOT EDIT.\n\npackage library\n\nimport (\n")
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		fmt.Fprintf(&text, "%s %q\n", imports[path], path)
	}
	fmt.Fprintf(&text, "\n%q\n)\n\nfunc standardSymbols(importPath string) map[string]any {\nswitch importPath {\n%sdefault:\nreturn map[string]any{}\n}\n}\n",
		"warpbook/script/gocell/internal/box", &cases)
	want, err := format.Source(text.Bytes())
	if err == nil && *update {
		err = os.WriteFile("symbols.go", want, 0o644)
	}
	if got, _ := os.ReadFile("symbols.go"); err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("symbols.go is out of date (%v): review what is new, and run this test with -update", err)
	}
}

// spell returns the expression that Package.Symbols needs. A constant's value may depend on the system.
func spell(obj types.Object, name string) string {
	switch obj := obj.(type) {
	case *types.TypeName:
		return "(*" + name + ")(nil)"
	case *types.Var:
		return "box.Variable(" + name + ")"
	case *types.Const:
		switch basic, _ := obj.Type().(*types.Basic); {
		case basic == nil || basic.Info()&types.IsUntyped == 0:
		case basic.Kind() == types.UntypedFloat:
			return fmt.Sprintf("untypedFloat(%q)", exactly(obj.Val()))
		case basic.Kind() == types.UntypedInt && constant.Sign(obj.Val()) > 0 && constant.BitLen(obj.Val()) > 63:
			return "untyped{uint64(" + name + ")}"
		default:
			return "untyped{" + name + "}"
		}
	}
	return name
}

// exactly spells a constant as a fraction, or in hexadecimal if it is a multiple of a power of two.
func exactly(value constant.Value) string {
	r := constant.Val(value).(*big.Rat)
	if r.Denom().TrailingZeroBits() == uint(r.Denom().BitLen()-1) {
		return new(big.Float).SetRat(r).Text('x', -1)
	}
	return r.String()
}

func wrap(entries []string) string {
	const lineLength = 130
	var text strings.Builder
	column := 0
	for _, entry := range entries {
		if column += len(entry) + 1; column > lineLength {
			text.WriteByte('\n')
			column = len(entry) + 1
		}
		text.WriteString(entry + " ")
	}
	return strings.TrimLeft(text.String(), "\n") + "\n"
}
