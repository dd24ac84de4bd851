// Package gotype has the questions about go/types that checking, translation and printing share.
package gotype

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// The types that the translation itself uses.
var (
	Any   = types.Universe.Lookup("any").Type().Underlying()
	Bool  = types.Typ[types.Bool]
	Int   = types.Typ[types.Int]
	Rune  = types.Typ[types.Int32]
	Thunk = Func(nil)
)

// Tuple returns a tuple of nameless variables.
func Tuple(list []types.Type) *types.Tuple {
	vars := make([]*types.Var, len(list))
	for i, t := range list {
		vars[i] = types.NewParam(token.NoPos, nil, "", t)
	}
	return types.NewTuple(vars...)
}

// Flatten lists the types in a tuple, or else t alone.
func Flatten(t types.Type) []types.Type {
	vars, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	var list []types.Type
	for v := range vars.Variables() {
		list = append(list, v.Type())
	}
	return list
}

// Func returns a function type.
func Func(params []types.Type, results ...types.Type) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, Tuple(params), Tuple(results), false)
}

// WithReceiver returns the type of a method as a function of its receiver.
func WithReceiver(recv types.Type, method *types.Signature) *types.Signature {
	params := append([]types.Type{recv}, Flatten(method.Params())...)
	return types.NewSignatureType(nil, nil, nil, Tuple(params), method.Results(), method.Variadic())
}

// Pointee returns what t points to, or t if it is no pointer.
func Pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// Is reports whether the underlying type of t is a T.
func Is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

// IsBasic reports whether the underlying type of t has one of the properties in info.
func IsBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// Element returns the element type of an array, slice, map or channel.
func Element(t types.Type) types.Type {
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}

// Parts returns the types that t is written in terms of.
func Parts(t types.Type) []types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Tuple:
		return Flatten(t)
	case *types.Signature:
		return append(Flatten(t.Params()), Flatten(t.Results())...)
	case *types.Struct:
		var list []types.Type
		for f := range t.Fields() {
			list = append(list, f.Type())
		}
		return list
	case *types.Interface:
		var list []types.Type
		for m := range t.Methods() {
			list = append(list, m.Type())
		}
		return list
	default:
		return nil
	}
}

// Mentions reports whether t, or a type written in it, satisfies match.
func Mentions(t types.Type, match func(types.Type) bool) bool {
	return match(types.Unalias(t)) || slices.ContainsFunc(Parts(t), func(p types.Type) bool { return Mentions(p, match) })
}

// A Substitution gives type parameters their arguments, and the types that a
// generic function declares their counterparts in one instance of it.
type Substitution map[types.Type]types.Type

// AddLocalTypes makes the counterparts of the types declared under root.
func (s Substitution) AddLocalTypes(info *types.Info, root ast.Node) {
	var declared []types.Type
	for node := range ast.Preorder(root) {
		if spec, ok := node.(*ast.TypeSpec); ok && len(s) > 0 && spec.TypeParams == nil && !spec.Assign.IsValid() {
			obj := info.Defs[spec.Name]
			s[obj.Type()] = types.NewNamed(types.NewTypeName(obj.Pos(), obj.Pkg(), obj.Name(), nil), nil, nil)
			declared = append(declared, obj.Type())
		}
	}
	for _, t := range declared {
		s[t].(*types.Named).SetUnderlying(s.Apply(t.Underlying()))
	}
}

// Apply returns t with the replacements made.
func (s Substitution) Apply(t types.Type) types.Type {
	t = types.Unalias(t)
	if replacement, ok := s[t]; ok {
		return replacement
	}
	if len(s) == 0 || !Mentions(t, func(t types.Type) bool { return s[t] != nil }) {
		return t
	}
	p := s.ApplyAll(Parts(t))
	switch t := t.(type) {
	case *types.Named:
		instance, _ := types.Instantiate(nil, t.Origin(), p, false) // fails only when validating
		return instance
	case *types.Pointer:
		return types.NewPointer(p[0])
	case *types.Slice:
		return types.NewSlice(p[0])
	case *types.Array:
		return types.NewArray(p[0], t.Len())
	case *types.Map:
		return types.NewMap(p[0], p[1])
	case *types.Chan:
		return types.NewChan(t.Dir(), p[0])
	case *types.Tuple:
		return Tuple(p)
	case *types.Signature:
		n := t.Params().Len()
		return types.NewSignatureType(nil, nil, nil, Tuple(p[:n]), Tuple(p[n:]), t.Variadic())
	case *types.Struct:
		fields, tags := make([]*types.Var, len(p)), make([]string, len(p))
		for i := range p {
			f := t.Field(i)
			fields[i], tags[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), p[i], f.Embedded()), t.Tag(i)
		}
		return types.NewStruct(fields, tags)
	default:
		methods := slices.Collect(t.(*types.Interface).Methods())
		for i, m := range methods {
			methods[i] = types.NewFunc(m.Pos(), m.Pkg(), m.Name(), p[i].(*types.Signature))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	}
}

// ApplyAll is Apply for each type of a list.
func (s Substitution) ApplyAll(list []types.Type) []types.Type {
	applied := make([]types.Type, len(list))
	for i, t := range list {
		applied[i] = s.Apply(t)
	}
	return applied
}

// Receiver returns the declared type that method belongs to, or nil.
func Receiver(method *types.Func) *types.Named {
	recv := method.Signature().Recv()
	if recv == nil {
		return nil
	}
	if named, ok := types.Unalias(Pointee(recv.Type())).(*types.Named); ok {
		return named.Origin()
	}
	return nil
}
