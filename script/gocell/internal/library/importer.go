package library

import (
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"path"
	"reflect"
	"strings"

	"warpbook/script/gocell/internal/gotype"
)

// An Importer describes compiled code to go/types, by reflection. What cells
// are checked against is therefore exactly what they will call.
type Importer struct {
	packages map[string]*types.Package
	types    map[reflect.Type]types.Type
	named    map[*types.TypeName]reflect.Type
	Values   map[types.Object]reflect.Value // functions, and pointers to variables
}

func newImporter() *Importer {
	errorType, goError := types.Universe.Lookup("error"), reflect.TypeFor[error]()
	return &Importer{
		packages: map[string]*types.Package{},
		types:    map[reflect.Type]types.Type{goError: errorType.Type()},
		named:    map[*types.TypeName]reflect.Type{errorType.(*types.TypeName): goError},
		Values:   map[types.Object]reflect.Value{},
	}
}

func packageName(importPath string) string { return path.Base(strings.TrimSuffix(importPath, "/v2")) }

// Compiled returns the reflect type of a named type from compiled code, or nil.
func (im *Importer) Compiled(t types.Type) reflect.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return im.named[named.Obj()]
	}
	return nil
}

// Package returns the package of a path, which is empty until it is imported.
func (im *Importer) Package(importPath string) *types.Package {
	if im.packages[importPath] == nil {
		im.packages[importPath] = types.NewPackage(importPath, packageName(importPath))
	}
	return im.packages[importPath]
}

// declare adds a symbol to pkg. See Package.Symbols for its forms.
func (im *Importer) declare(pkg *types.Package, name string, symbol any) {
	v, ok := symbol.(reflect.Value)
	if !ok {
		v = reflect.ValueOf(symbol)
	}
	var obj types.Object
	switch {
	case v.CanAddr():
		obj = types.NewVar(token.NoPos, pkg, name, im.TypeOf(v.Type()))
		im.Values[obj] = v.Addr()
	case v.Kind() == reflect.Func:
		obj = types.NewFunc(token.NoPos, pkg, name, im.signature(v.Type(), nil, 0))
		im.Values[obj] = v
	case v.Kind() == reflect.Pointer && v.IsNil():
		obj = types.NewTypeName(token.NoPos, pkg, name, im.TypeOf(v.Type().Elem()))
	default:
		t, value := im.constant(symbol)
		obj = types.NewConst(token.NoPos, pkg, name, t, value)
	}
	pkg.Scope().Insert(obj)
}

// untyped is the symbol of an untyped constant. It holds the value, in the constant's default type if that has room.
type untyped struct{ value any }

// untypedFloat is the symbol of a constant that a float64 cannot hold.
func untypedFloat(text string) untyped {
	value, _ := new(big.Rat).SetString(text)
	return untyped{value}
}

func (im *Importer) constant(symbol any) (types.Type, constant.Value) {
	u, isUntyped := symbol.(untyped)
	if isUntyped {
		symbol = u.value
	}
	var kind types.BasicKind
	var value constant.Value
	switch v := reflect.ValueOf(symbol); {
	case v.Kind() == reflect.Int32:
		kind, value = types.UntypedRune, constant.MakeInt64(v.Int())
	case v.CanInt():
		kind, value = types.UntypedInt, constant.MakeInt64(v.Int())
	case v.CanUint():
		kind, value = types.UntypedInt, constant.MakeUint64(v.Uint())
	case v.Kind() == reflect.String:
		kind, value = types.UntypedString, constant.MakeString(v.String())
	default:
		kind, value = types.UntypedFloat, constant.ToFloat(constant.Make(symbol))
	}
	if isUntyped {
		return types.Typ[kind], value
	}
	return im.TypeOf(reflect.TypeOf(symbol)), value
}

// TypeOf describes a compiled type.
func (im *Importer) TypeOf(t reflect.Type) types.Type {
	if known, ok := im.types[t]; ok {
		return known
	}
	// An instance such as iter.Seq[string] goes unnamed, so that it fits the
	// iter.Seq of interpreted generic code.
	if t.PkgPath() == "" || t.Kind() == reflect.Func && strings.Contains(t.Name(), "[") {
		im.types[t] = im.underlying(t)
		return im.types[t]
	}
	pkg := im.Package(t.PkgPath())
	named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, t.Name(), nil), nil, nil)
	im.types[t], im.named[named.Obj()] = named, t
	named.SetUnderlying(im.underlying(t))
	if t.Kind() == reflect.Interface {
		return named
	}
	for m := range reflect.PointerTo(t).Methods() {
		var recv types.Type = types.NewPointer(named)
		if byValue, ok := t.MethodByName(m.Name); ok {
			m, recv = byValue, named
		}
		method := types.NewFunc(token.NoPos, pkg, m.Name, im.signature(m.Type, types.NewParam(token.NoPos, pkg, "", recv), 1))
		im.Values[method] = m.Func
		named.AddMethod(method)
	}
	return named
}

func (im *Importer) underlying(t reflect.Type) types.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return types.NewPointer(im.TypeOf(t.Elem()))
	case reflect.Slice:
		return types.NewSlice(im.TypeOf(t.Elem()))
	case reflect.Array:
		return types.NewArray(im.TypeOf(t.Elem()), int64(t.Len()))
	case reflect.Map:
		return types.NewMap(im.TypeOf(t.Key()), im.TypeOf(t.Elem()))
	case reflect.Chan:
		dirs := map[reflect.ChanDir]types.ChanDir{reflect.SendDir: types.SendOnly, reflect.RecvDir: types.RecvOnly}
		return types.NewChan(dirs[t.ChanDir()], im.TypeOf(t.Elem()))
	case reflect.Func:
		return im.signature(t, nil, 0)
	case reflect.Struct:
		return im.structure(t)
	case reflect.Interface:
		if t.NumMethod() == 0 {
			return gotype.Any
		}
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, im.Package(m.PkgPath), m.Name, im.signature(m.Type, nil, 0)))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	case reflect.UnsafePointer:
		return types.Typ[types.UnsafePointer]
	default:
		return types.Universe.Lookup(t.Kind().String()).Type()
	}
}

// structure lists the fields that a cell can name, promoted ones included, and
// one more that stands for all the others.
func (im *Importer) structure(t reflect.Type) *types.Struct {
	var fields []*types.Var
	opaque := false
	for _, f := range reflect.VisibleFields(t) {
		switch {
		case !f.IsExported():
			opaque = true
		case len(f.Index) == 1 || !t.Field(f.Index[0]).IsExported():
			fields = append(fields, types.NewField(token.NoPos, nil, f.Name, im.TypeOf(f.Type), f.Anonymous))
		}
	}
	if opaque {
		var rest types.Type = gotype.Int
		if !t.Comparable() {
			rest = types.NewSlice(gotype.Int)
		}
		fields = append(fields, types.NewField(token.NoPos, im.Package(t.PkgPath()), "_", rest, false))
	}
	return types.NewStruct(fields, nil)
}

// signature describes a function type, without its first skip parameters.
func (im *Importer) signature(t reflect.Type, recv *types.Var, skip int) *types.Signature {
	var params, results []types.Type
	for i := skip; i < t.NumIn(); i++ {
		params = append(params, im.TypeOf(t.In(i)))
	}
	for out := range t.Outs() {
		results = append(results, im.TypeOf(out))
	}
	return types.NewSignatureType(recv, nil, nil, gotype.Tuple(params), gotype.Tuple(results), t.IsVariadic())
}
