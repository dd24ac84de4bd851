// Package check parses a cell, and checks it with go/types against what earlier cells declared.
//
//	scope.go    the names so far, and the passes over a cell
//	parse.go    separates declarations from statements
//	check.go    one pass, with imports.go for packages
//	twin.go     variables that functions share with statements
//	method.go   methods of the types of earlier cells
//	retype.go   types that are declared again
//	assist.go   completion and help
package check

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/library"
)

// A Scope holds what the cells so far have declared.
type Scope struct {
	Files *token.FileSet
	Main  *types.Package
	// Names is what the next cell sees. Whoever runs a cell adds to it.
	Names map[string]types.Object

	library       *library.Library
	defineGeneric func(*ast.FuncDecl, *types.Info)
	typeText      map[*types.TypeName]typeSource
}

// NewScope returns an empty Scope. defineGeneric is given each interpreted function of a package that is imported.
func NewScope(files *token.FileSet, lib *library.Library, defineGeneric func(*ast.FuncDecl, *types.Info)) *Scope {
	return &Scope{
		Files: files, Main: types.NewPackage("main", "main"), Names: map[string]types.Object{},
		library: lib, defineGeneric: defineGeneric, typeText: map[*types.TypeName]typeSource{},
	}
}

// Forget drops what was kept about the types that no longer have a name.
func (s *Scope) Forget() {
	maps.DeleteFunc(s.typeText, func(t *types.TypeName, _ typeSource) bool { return s.Names[t.Name()] != t })
}

// A Cell is parsed as two files with the same lines and columns: one keeps its
// declarations, and the other its statements, as the body of a function.
type Cell struct {
	Decls *ast.File
	Body  *ast.FuncDecl
	Info  *types.Info
	// Declared holds its imports, constants, types and functions.
	Declared map[string]types.Object
	// Aliases holds variables of earlier cells by the names that this one knows them by, and
	// Twins the names of those that are declared both by a statement and for its functions.
	Aliases map[string]*types.Var
	Twins   map[string]bool
	// Replaced holds the methods of earlier types that it declares, and what they were.
	Replaced map[*types.Func]*types.Signature

	scope       *Scope
	statements  *ast.File
	lateMethods []lateMethod
	undo        []func()
}

// Check parses and checks a cell, whose errors are Errors. If the result is not to run, Undo it.
//
// It takes up to three passes, since go/types neither shows a function the
// variables of the cell's statements nor adds methods to a finished type.
func (s *Scope) Check(ctx context.Context, name, code string) (*Cell, error) {
	c, err := s.parse(name, code)
	if err != nil {
		return nil, err
	}
	checked := false
	defer func() {
		if !checked {
			c.Undo()
		}
	}()
	visible, errs := s.visibleNames(c)
	if len(errs) > 0 {
		return nil, errs
	}
	s.keepUnchangedTypes(c)
	errs = s.checkPass(c, visible)
	if err := cmp.Or(ctx.Err(), c.attachMethods()); err != nil {
		return nil, err
	}
	if len(c.lateMethods) > 0 {
		errs = s.checkPass(c, visible)
	}
	if c.shareVariables(visible) {
		errs = s.checkPass(c, visible)
	}
	if len(errs) > 0 {
		return nil, errs[:min(len(errs), maxErrors)]
	}
	if err := c.attachMethods(); err != nil { // as the last pass saw them
		return nil, err
	}
	for _, id := range declaredNames(c.Decls) {
		if obj := s.Main.Scope().Lookup(id.Name); obj != nil {
			c.Declared[id.Name] = obj
		}
	}
	c.rememberTypes()
	checked = true
	return c, nil
}

// Undo takes back the methods that the cell gave to earlier types.
func (c *Cell) Undo() {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
}

// An Error is a reason why a cell cannot run.
type Error struct {
	Pos     token.Position
	Message string
}

// Errors lists what is wrong with a cell. None of the cell has run.
type Errors []Error

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = fmt.Sprintf("%s: %s", e.Pos, e.Message)
	}
	return strings.Join(lines, "\n")
}
