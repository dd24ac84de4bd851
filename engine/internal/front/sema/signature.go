package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// This file checks lists of parameters.

// parameter is one parameter of a function, after packs have been expanded.
type parameter struct {
	decl *syntax.Param
	// t keeps the qualifiers that the function's type drops.
	t *types.Type
}

// variable returns the parameter as the rest of the declarator sees it.
func (p parameter) variable() *variable {
	return &variable{Var: &tree.Var{Name: p.decl.Name, Pos: p.decl.Pos, Type: p.t}, declared: p.t}
}

// signature checks a parameter list. A member function passes its class, which its trailing result may use.
func (c *checker) signature(result *types.Type, f *syntax.Function, of *class) (*types.Signature, []parameter) {
	defer c.restore(c.env)
	c.scope = c.scope.nested(blockScope)
	sig := &types.Signature{Result: result, Variadic: f.Variadic, Quals: f.Quals & types.CV}
	switch f.RefQual {
	case token.Amp:
		sig.Ref = types.LValueRef
	case token.AndAnd:
		sig.Ref = types.RValueRef
	}
	params := c.parameters(f, parameter.variable)
	for _, p := range params {
		sig.Params = append(sig.Params, p.t.Unqualified())
	}
	// Any other condition waits until it is asked for: see specifyExceptions.
	if always, ok := f.Noexcept.(*syntax.BoolLit); ok {
		sig.Noexcept = always.Value
	}
	if f.Result != nil {
		if of != nil {
			c.self, c.body = of.Type().Qualified(sig.Quals), nil
		}
		sig.Result = c.typePattern(f.Result)
	}
	if sig.Result.Kind == types.Array || sig.Result.Kind == types.Function {
		panic(c.errorf(f.Pos, "a function cannot return '%v'", sig.Result))
	}
	return sig, params
}

// parameters expands a parameter list, and declares in the current scope the variables that create makes.
func (c *checker) parameters(f *syntax.Function, create func(parameter) *variable) []parameter {
	var params []parameter
	home := c.scope
	for _, p := range f.Params {
		add := func(open bool) *variable {
			t := c.parameterType(p)
			if open {
				t = expansionOf(t)
			}
			params = append(params, parameter{p, t})
			return create(params[len(params)-1])
		}
		var bound entity
		if p.Pack {
			elements := &pack{}
			c.expand(&p.Type, func(open bool) { elements.elements = append(elements.elements, element{add(open), open}) })
			bound = elements
		} else {
			bound = add(false)
		}
		if p.Name == "" {
			continue
		}
		if home.names[p.Name] != nil {
			panic(c.errorf(p.Pos, "two parameters are named '%s'", p.Name))
		}
		home.bind(p.Name, bound)
	}
	return params
}

func (c *checker) parameterType(p *syntax.Param) *types.Type {
	id := p.Type
	c.forbid(&id.Specifiers, notForParameters, "a parameter")
	if n := len(id.Derived); n > 0 {
		// The outermost bound means nothing, so C lets it be a variable.
		if array, ok := id.Derived[n-1].(*syntax.Array); ok && array.Len != nil {
			id.Derived = append(id.Derived[:n-1:n-1], &syntax.Array{At: array.At})
		}
	}
	t := c.typePattern(&id)
	if t.Kind == types.Void {
		panic(c.errorf(p.Pos, "a parameter cannot have the type void"))
	}
	if t.Kind == types.Array || t.Kind == types.Function {
		return decay(t)
	}
	if !c.pattern && t.Dependent() {
		panic(c.errorf(p.Pos, "a parameter cannot be 'auto' here").Helpf("write a template, or pass -std=c++20"))
	}
	return t
}
