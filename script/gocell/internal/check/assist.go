package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"warpbook/script/gocell/internal/gotype"
)

// IsNameRune reports whether r can be part of an identifier.
func IsNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Complete lists the names that could finish the word before the cursor, and
// returns where that word starts.
func (s *Scope) Complete(code string, cursor int) (names []string, start int) {
	start = len(strings.TrimRightFunc(code[:cursor], IsNameRune))
	for name := range s.candidates(code[:start]) {
		if strings.HasPrefix(name, code[start:cursor]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, start
}

// A Symbol describes a name in a cell.
type Symbol struct {
	// Package is the import path; Name has the form "Launch" or "Buffer.Read".
	Package, Name string
	Declaration   string
}

// Describe explains the name at the cursor, or the function being called there.
func (s *Scope) Describe(code string, cursor int) (Symbol, bool) {
	for _, at := range []int{cursor, OpenCall(code[:cursor])} {
		start := len(strings.TrimRightFunc(code[:at], IsNameRune))
		end := len(code) - len(strings.TrimLeftFunc(code[at:], IsNameRune))
		obj := s.candidates(code[:start])[code[start:end]]
		if obj == nil {
			continue
		}
		symbol := Symbol{Name: obj.Name(), Declaration: types.ObjectString(obj, s.qualifier)}
		if obj.Pkg() != nil {
			symbol.Package = obj.Pkg().Path()
		}
		if fn, ok := obj.(*types.Func); ok && gotype.Receiver(fn) != nil {
			symbol.Name = gotype.Receiver(fn).Obj().Name() + "." + symbol.Name
		}
		return symbol, true
	}
	return Symbol{}, false
}

func unclosedBrackets(code string) []word {
	var open []word
	for _, w := range scan(code) {
		if n := nesting(w.tok); n > 0 {
			open = append(open, w)
		} else if n < 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return open
}

// OpenCall returns the offset of the last parenthesis that is open, or else the
// end of code. Brackets, strings and comments are much the same in C++.
func OpenCall(code string) int {
	for _, w := range slices.Backward(unclosedBrackets(code)) {
		if w.tok == token.LPAREN {
			return w.offset
		}
	}
	return len(code)
}

// candidates returns the objects that could be named next after code. It
// checks the code, finished with a placeholder, and keeps nothing of it.
func (s *Scope) candidates(code string) map[string]types.Object {
	defer func() { _ = recover() }() // go/types is not proof against every half-written cell
	const placeholder = "ˍcursor"
	closers := map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}
	finished := code + placeholder
	for _, w := range slices.Backward(unclosedBrackets(code)) {
		finished += closers[w.tok]
	}
	c, _ := s.parseLeniently("", finished)
	if c.Body == nil || c.Body.Body == nil {
		return nil
	}
	visible, _ := s.visibleNames(c)
	_ = s.checkPass(c, visible) // unfinished code has errors
	for _, file := range []*ast.File{c.Decls, c.statements} {
		for node := range ast.Preorder(file) {
			if sel, ok := node.(*ast.SelectorExpr); ok && sel.Sel.Name == placeholder {
				return s.members(c.Info, sel.X)
			}
		}
	}
	if strings.HasSuffix(code, ".") {
		return nil
	}
	found := maps.Clone(visible)
	for name, path := range s.library.Implicit() {
		if found[name] == nil {
			found[name] = types.NewPkgName(token.NoPos, s.Main, name, s.library.Package(path))
		}
	}
	for _, name := range types.Universe.Names() {
		if found[name] == nil {
			found[name] = types.Universe.Lookup(name)
		}
	}
	for id, obj := range c.Info.Defs {
		if obj != nil && obj.Parent() != nil && id.Name != placeholder {
			found[id.Name] = obj
		}
	}
	return found
}

func (s *Scope) members(info *types.Info, x ast.Expr) map[string]types.Object {
	found := map[string]types.Object{}
	add := func(obj types.Object) {
		if obj.Name() != "_" && (obj.Exported() || obj.Pkg() == s.Main) {
			found[obj.Name()] = obj
		}
	}
	id, _ := x.(*ast.Ident)
	if pkg, ok := info.Uses[id].(*types.PkgName); ok {
		for _, name := range pkg.Imported().Scope().Names() {
			add(pkg.Imported().Scope().Lookup(name))
		}
		return found
	}
	t := info.TypeOf(x)
	if t == nil {
		return nil
	}
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		add(method.Obj())
	}
	for pending := []types.Type{t}; len(pending) > 0; pending = pending[1:] {
		fields, ok := gotype.Pointee(pending[0]).Underlying().(*types.Struct)
		for i := 0; ok && i < fields.NumFields(); i++ {
			if f := fields.Field(i); found[f.Name()] == nil {
				if add(f); f.Embedded() && found[f.Name()] != nil {
					pending = append(pending, f.Type())
				}
			}
		}
	}
	return found
}

// A Definition is a name that a cell declared.
type Definition struct {
	Name string
	Kind string // "var", "const", "func" or "type"
	Type string
}

// Definitions lists what the cells have declared, by name.
func (s *Scope) Definitions() []Definition {
	var list []Definition
	for _, name := range slices.Sorted(maps.Keys(s.Names)) {
		obj := s.Names[name]
		d := Definition{Name: name, Type: types.TypeString(obj.Type(), s.qualifier)}
		switch obj := obj.(type) {
		case *types.Var:
			d.Kind = "var"
		case *types.Const:
			d.Kind = "const"
		case *types.Func:
			d.Kind = "func"
		case *types.TypeName:
			d.Kind, d.Type = "type", types.TypeString(obj.Type().Underlying(), s.qualifier)
		default:
			continue
		}
		list = append(list, d)
	}
	return list
}

func (s *Scope) qualifier(p *types.Package) string {
	if p == s.Main {
		return ""
	}
	return p.Name()
}
