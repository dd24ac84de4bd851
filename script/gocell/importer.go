package gocell

import (
	"go/constant"
	"go/token"
	"go/types"
	"path"
	"reflect"
	"strings"
)

// An importer describes compiled code to go/types, by reflection. What cells
// are checked against is therefore exactly what they will call.
type importer struct {
	packages map[string]*types.Package
	types    map[reflect.Type]types.Type
	named    map[*types.TypeName]reflect.Type
	values   map[types.Object]reflect.Value // functions and variables
}

func newImporter() *importer {
	errorType, goError := types.Universe.Lookup("error"), reflect.TypeFor[error]()
	return &importer{
		packages: map[string]*types.Package{},
		types:    map[reflect.Type]types.Type{goError: errorType.Type()},
		named:    map[*types.TypeName]reflect.Type{errorType.(*types.TypeName): goError},
		values:   map[types.Object]reflect.Value{},
	}
}

func packageName(importPath string) string { return path.Base(strings.TrimSuffix(importPath, "/v2")) }

func (im *importer) pkg(importPath string) *types.Package {
	if im.packages[importPath] == nil {
		im.packages[importPath] = types.NewPackage(importPath, packageName(importPath))
	}
	return im.packages[importPath]
}

// declare adds a symbol to pkg. See Package.Symbols for its forms.
func (im *importer) declare(pkg *types.Package, name string, v reflect.Value) {
	var obj types.Object
	switch {
	case v.CanAddr():
		obj = types.NewVar(token.NoPos, pkg, name, im.typeOf(v.Type()))
		im.values[obj] = v.Addr()
	case v.Kind() == reflect.Func:
		obj = types.NewFunc(token.NoPos, pkg, name, im.signature(v.Type(), nil, 0))
		im.values[obj] = v
	case v.Kind() == reflect.Pointer && v.IsNil():
		obj = types.NewTypeName(token.NoPos, pkg, name, im.typeOf(v.Type().Elem()))
	default:
		obj = im.constant(pkg, name, v)
	}
	pkg.Scope().Insert(obj)
}

func (im *importer) constant(pkg *types.Package, name string, v reflect.Value) *types.Const {
	value, untyped := v.Interface().(constant.Value)
	switch {
	case untyped:
	case v.CanInt():
		value = constant.MakeInt64(v.Int())
	case v.CanUint():
		value = constant.MakeUint64(v.Uint())
	case v.CanFloat():
		value = constant.MakeFloat64(v.Float())
	case v.Kind() == reflect.Bool:
		value = constant.MakeBool(v.Bool())
	default:
		value = constant.MakeString(v.String())
	}
	if !untyped {
		return types.NewConst(token.NoPos, pkg, name, im.typeOf(v.Type()), value)
	}
	kinds := map[constant.Kind]types.BasicKind{
		constant.Bool: types.UntypedBool, constant.String: types.UntypedString,
		constant.Int: types.UntypedInt, constant.Float: types.UntypedFloat,
	}
	return types.NewConst(token.NoPos, pkg, name, types.Typ[kinds[value.Kind()]], value)
}

func (im *importer) typeOf(t reflect.Type) types.Type {
	if known, ok := im.types[t]; ok {
		return known
	}
	// An instance such as iter.Seq[string] goes unnamed, so that it fits the
	// iter.Seq of interpreted generic code.
	if t.PkgPath() == "" || t.Kind() == reflect.Func && strings.Contains(t.Name(), "[") {
		im.types[t] = im.underlying(t)
		return im.types[t]
	}
	pkg := im.pkg(t.PkgPath())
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
		im.values[method] = m.Func
		named.AddMethod(method)
	}
	return named
}

func (im *importer) underlying(t reflect.Type) types.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return types.NewPointer(im.typeOf(t.Elem()))
	case reflect.Slice:
		return types.NewSlice(im.typeOf(t.Elem()))
	case reflect.Array:
		return types.NewArray(im.typeOf(t.Elem()), int64(t.Len()))
	case reflect.Map:
		return types.NewMap(im.typeOf(t.Key()), im.typeOf(t.Elem()))
	case reflect.Chan:
		dirs := map[reflect.ChanDir]types.ChanDir{reflect.SendDir: types.SendOnly, reflect.RecvDir: types.RecvOnly}
		return types.NewChan(dirs[t.ChanDir()], im.typeOf(t.Elem()))
	case reflect.Func:
		return im.signature(t, nil, 0)
	case reflect.Struct:
		return im.structure(t)
	case reflect.Interface:
		if t.NumMethod() == 0 {
			return anyType
		}
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, im.pkg(m.PkgPath), m.Name, im.signature(m.Type, nil, 0)))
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
func (im *importer) structure(t reflect.Type) *types.Struct {
	var fields []*types.Var
	opaque := false
	for _, f := range reflect.VisibleFields(t) {
		switch {
		case !f.IsExported():
			opaque = true
		case len(f.Index) == 1 || !t.Field(f.Index[0]).IsExported():
			fields = append(fields, types.NewField(token.NoPos, nil, f.Name, im.typeOf(f.Type), f.Anonymous))
		}
	}
	if opaque {
		var rest types.Type = intType
		if !t.Comparable() {
			rest = types.NewSlice(intType)
		}
		fields = append(fields, types.NewField(token.NoPos, im.pkg(t.PkgPath()), "_", rest, false))
	}
	return types.NewStruct(fields, nil)
}

// signature describes a function type, without its first skip parameters.
func (im *importer) signature(t reflect.Type, recv *types.Var, skip int) *types.Signature {
	var params, results []types.Type
	for i := skip; i < t.NumIn(); i++ {
		params = append(params, im.typeOf(t.In(i)))
	}
	for out := range t.Outs() {
		results = append(results, im.typeOf(out))
	}
	return types.NewSignatureType(recv, nil, nil, tuple(params), tuple(results), t.IsVariadic())
}
