// Package sema checks a parsed program and turns it into a typed tree.
//
// Three ideas shape it.
//
// A template is its syntax, checked again for each set of arguments. To deduce
// arguments, the same checking runs with placeholders bound to the parameters, and
// yields patterns (see types.Param).
//
// An error is a panic with a *problem, caught at the enclosing statement or
// declaration. So nothing goes on with a broken value, and a failed substitution is
// only a panic that is caught and dropped.
//
// Work is lazy wherever the language allows it, and everywhere in built-in headers:
// a declaration waits until its name is looked up, a class until it must be complete,
// and a body until its function is used.
//
// # Where to look
//
// Start at declare in decl.go, statement in stmt.go or expr in expr.go. Each hands its syntax on to these files:
//
//	Names         scope, lookup, deferred, access, name, member
//	Types         typeexpr, signature, complete, auto, enum, evaluate
//	Variables     variable, static, temporary, binding, vla
//	Functions     function, redeclare, define, lambda, entry
//	Statements    loop, jump, return, exception, asm
//	Classes       class, field, base, special, lifetime, virtual, rtti
//	Expressions   operand, operator, compare, conditional, cast, call, address, new, builtin, trait
//	Conversions   convert and overload rank them; init and list carry them out
//	Templates     template, specialize, arguments, instantiate, deduce, ordering, guide, pack, mentions, draft
//	Concepts      constraint, subsume
//	CUDA, OpenCL  space, launch; opencl, vector
//	Headers       library
//	Errors        errors, limits, rules, mismatch, suggest, advice
//
// All of them make their trees with build.go.
package sema

import (
	"context"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// Options adjust one check.
type Options struct {
	// Cells lets a declaration use those that come after it, as what is left of a notebook's cells may.
	Cells bool
	// CXX20 lets comparisons stand for each other, and parentheses initialise an aggregate.
	CXX20 bool
	// RelaxedConstexpr lets device code call any constexpr function.
	RelaxedConstexpr bool
	// Kernels names kernels, such as k<8>, to resolve into Unit.Requested.
	Kernels []*syntax.Name
	// Overrides sets template parameters of the requested kernels by name.
	Overrides map[string]syntax.TemplateArg
	// Arguments holds the types of a launch's arguments, from which their other parameters are deduced.
	Arguments []syntax.TemplateArg
}

// Check checks a translation unit. The result is fit for lowering only if no
// error was added to diags. A cancelled context adds one.
func Check(ctx context.Context, file *syntax.File, opts Options, diags *diag.List) *tree.Unit {
	c := &checker{
		ctx: ctx, opts: opts, diags: diags, unit: &tree.Unit{}, openCL: file.Language == token.OpenCL,
		system:        &scope{kind: namespaceScope},
		classes:       map[*types.Class]*class{},
		enums:         map[*types.Enum]*scope{},
		functions:     map[*tree.Func]*function{},
		named:         map[*types.Name]entity{},
		constants:     map[*tree.Var]*tree.Data{},
		literals:      map[literal]*tree.Var{},
		dynamicShared: map[dynamicShared]*variable{},
		typeInfos:     map[string]*tree.Var{},
		mentions:      map[syntax.Node]*syntax.Mentions{},
		undecided:     map[*types.Name]*overloadSet{},
		statics:       map[*tree.Var]*variable{},
		substituting:  map[substitution]bool{},
		reported:      map[string]*problem{},
		retired:       map[string]bool{},
	}
	c.global = &scope{kind: namespaceScope, parts: []*scope{c.system}}
	c.scope, c.evaluator = c.global, c.newEvaluator()
	defer c.finishEarly()
	if opts.Cells {
		c.declareCells(file.Decls)
	} else {
		c.declareAll(file.Decls, declContext{})
	}
	for _, name := range opts.Kernels {
		c.unit.Requested = append(c.unit.Requested, c.requestKernel(name))
	}
	for _, v := range c.undefinedMembers {
		c.defineStaticMember(v)
	}
	c.definePending()
	c.recovering(c.addEntryPoints)
	c.definePending()
	c.checkDrafts()
	c.noteLateDeclarations()
	if !diags.HasErrors() {
		c.assignSymbols()
	}
	return c.unit
}

type checker struct {
	env
	ctx    context.Context
	opts   Options
	diags  *diag.List
	unit   *tree.Unit
	openCL bool
	// The global namespace is two scopes. The built-in headers live in system, where the user's
	// names cannot disturb them. The user's scope sees both, and wins.
	global, system *scope
	evaluator      *constant.Evaluator

	// These lead from what types and trees hold back to what the checker knows.
	classes   map[*types.Class]*class
	enums     map[*types.Enum]*scope
	functions map[*tree.Func]*function
	named     map[*types.Name]entity
	// undecided holds the overloaded names that have been given as template arguments.
	undecided map[*types.Name]*overloadSet
	statics   map[*tree.Var]*variable

	// constants holds the values of the variables that constant expressions may read.
	constants     map[*tree.Var]*tree.Data
	literals      map[literal]*tree.Var
	typeInfos     map[string]*tree.Var
	dynamicShared map[dynamicShared]*variable
	// mentions remembers the answers of mentioned.
	mentions map[syntax.Node]*syntax.Mentions
	// substituting holds the substitutions that are under way.
	substituting map[substitution]bool

	// used lists the functions that need a symbol, and pending those that still need a body.
	used, pending []*function
	// undefinedMembers are static members in use, whose templates may yet be defined.
	undefinedMembers []*variable
	// The library's variables are constructed before the user's.
	libraryInit, userInit []tree.Stmt
	templates             []writtenTemplate
	main                  *function
	throws                bool
	unnamedObjects        int

	// reported holds the errors by topic or place, and retired the names that have had their remark.
	reported map[string]*problem
	retired  map[string]bool
	errors   int
	missing  []missing
}

// env is the part of the checker's state that depends on where it is in the program.
type env struct {
	scope *scope
	// body is the function being defined, or nil.
	body *body
	// self is the type of *this where there is no body: in a trailing return type.
	self   *types.Type
	origin *origin
	// unevaluated operands use no function and capture no variable.
	unevaluated bool
	// pattern says that template parameters stand for themselves.
	pattern bool
	// trial says that an error will be dropped, so it is not worth explaining.
	trial bool
	// forBuiltIn says that an argument is being converted for a built-in function.
	forBuiltIn bool
	// constructing counts the constructors whose arguments are being converted.
	constructing int
}

// restore is used as "defer c.restore(c.env)".
func (c *checker) restore(saved env) { c.env = saved }

// definePending goes depth first, so that endless recursion soon meets the limit.
func (c *checker) definePending() {
	for len(c.pending) > 0 {
		last := len(c.pending) - 1
		fn := c.pending[last]
		c.pending = c.pending[:last]
		c.recovering(func() { c.define(fn) })
	}
}
