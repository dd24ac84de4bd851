package gocell

import (
	"fmt"
	"go/types"
	"reflect"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/hot"
	"warpbook/script/gocell/internal/machine"
)

// convert returns x as a t, to which it is assignable.
func (f *function) convert(x operand, t types.Type) operand {
	shapes := f.unit.in.shapes
	switch {
	case x.code == untypedNil:
		return f.zero(t)
	case types.IsInterface(t) && !types.IsInterface(x.typ) && shapes.losesIdentity(x.typ):
		if shape := shapes.of(t); !box.CanImplement(shape) {
			refuse("a type declared in a cell cannot implement %s", shape)
		}
		d := f.unit.dynamicType(x.typ)
		return f.do(fmt.Sprintf("box %p", d), func(_ reflect.Type, args []reflect.Value) []reflect.Value {
			return box.Values(d.New(args[0].Interface()))
		}, []types.Type{t}, x)[0]
	default:
		return f.reshape(x, t)
	}
}

// cast returns the conversion t(x).
func (f *function) cast(x operand, t types.Type) operand {
	if !gotype.IsBasic(x.typ, types.IsNumeric) || !gotype.IsBasic(t, types.IsNumeric) || f.unit.in.shapes.of(t) == f.unit.in.shapes.of(x.typ) {
		return f.convert(x, t)
	}
	from, to := f.unit.in.shapes.of(x.typ), f.unit.in.shapes.of(t)
	// yaegi converts by way of 64 bits. That would round an integer twice, and wrap a float that is out of range.
	if from.Size() == 8 && gotype.IsBasic(x.typ, types.IsInteger) && to.Kind() == reflect.Float32 ||
		gotype.IsBasic(x.typ, types.IsFloat) && gotype.IsBasic(t, types.IsInteger) && to.Size() < 8 {
		fn := f.helperFor("convert", hot.Conversion(from, to), []types.Type{t}, []operand{x})
		f.unit.symbols[fn.code] = hot.Symbol{Type: to, IsType: true}
		return f.pin(operand{fn.code + "(" + x.code + ")", t})
	}
	return operand{f.unit.spell(t) + "(" + x.code + ")", t}
}

// reshape converts x as reflection would, without boxing it.
func (f *function) reshape(x operand, t types.Type) operand {
	if shapes := f.unit.in.shapes; shapes.of(x.typ) == shapes.of(t) {
		return operand{x.code, t}
	}
	m := f.machine()
	return f.do("reshape", func(self reflect.Type, args []reflect.Value) []reflect.Value {
		v := args[0]
		if v.Kind() == reflect.Interface {
			if v = v.Elem(); !v.IsValid() {
				return []reflect.Value{reflect.Zero(self.Out(0))}
			}
		}
		if to := self.Out(0); v.Kind() == reflect.String && to.Kind() == reflect.Slice {
			m.Reserve(machine.Times(v.Len(), to.Elem().Size()))
		} else if v.Kind() == reflect.Slice && to.Kind() == reflect.String {
			m.Reserve(float64(v.Len()))
		}
		return []reflect.Value{v.Convert(self.Out(0))}
	}, []types.Type{t}, x)[0]
}

// forHost returns x as a t for compiled code that inspects it by reflection.
func (f *function) forHost(x operand, t types.Type) operand {
	switch {
	case x.code == untypedNil:
		return f.zero(t)
	case types.Identical(t, gotype.Any) && !types.IsInterface(x.typ):
		return f.reshape(x, t)
	case types.Identical(t, gotype.Any):
		return f.do("unbox", func(_ reflect.Type, args []reflect.Value) []reflect.Value {
			return []reflect.Value{box.Variable(box.Open(args[0].Interface()))}
		}, []types.Type{t}, x)[0]
	case types.Identical(t, types.NewSlice(gotype.Any)):
		return f.do("unboxAll", func(_ reflect.Type, args []reflect.Value) []reflect.Value {
			return box.Values(box.OpenAll(args[0].Interface().([]any)))
		}, []types.Type{t}, f.convert(x, t))[0]
	default:
		return f.convert(x, t)
	}
}

// assert returns x.(t), and in the comma-ok form whether that holds.
func (f *function) assert(x operand, t types.Type, commaOK bool) []operand {
	in, from := f.unit.in, gotype.Name(x.typ)
	if in.shapes.losesIdentity(t) && !types.IsInterface(t) {
		f.unit.dynamicType(t)
	}
	asserted := f.do("", func(self reflect.Type, args []reflect.Value) []reflect.Value {
		value := args[0].Interface()
		v, ok := in.dynamicCast(value, t, self.Out(0))
		if !ok && !commaOK {
			panic(in.failedAssertion(from, value, t))
		}
		return []reflect.Value{v, reflect.ValueOf(ok)}
	}, []types.Type{t, gotype.Bool}, x)
	if commaOK {
		return asserted
	}
	return asserted[:1]
}

// dynamicCast returns what an interface holds as a t, which is stored as shape.
func (in *Interpreter) dynamicCast(value any, t types.Type, shape reflect.Type) (reflect.Value, bool) {
	if value == nil {
		return reflect.Zero(shape), false
	}
	dynamic := in.typeOfValue(value)
	in.typeMu.Lock()
	defer in.typeMu.Unlock()
	if wanted, ok := t.Underlying().(*types.Interface); ok {
		if types.Implements(dynamic, wanted) {
			if !reflect.TypeOf(value).Implements(shape) {
				panic(fmt.Errorf("%s has the methods of %s, but a type declared in a cell cannot be held as one", box.TypeName(value), shape))
			}
			return reflect.ValueOf(value), true
		}
	} else if types.Identical(dynamic, t) {
		return reflect.ValueOf(box.Open(value)), true
	}
	return reflect.Zero(shape), false
}

// castFor is dynamicCast to the type that target points to.
func (in *Interpreter) castFor(value, target any) (reflect.Value, bool) {
	return in.dynamicCast(value, gotype.Pointee(in.typeOfValue(target)), reflect.TypeOf(box.Open(target)).Elem())
}

// typeOfValue returns the type of what an interface holds, which is not nil.
func (in *Interpreter) typeOfValue(value any) types.Type {
	if b, ok := box.Of(value); ok {
		return b.Type.Declared
	}
	in.typeMu.Lock()
	defer in.typeMu.Unlock()
	return in.library.TypeOf(reflect.TypeOf(value))
}

// failedAssertion says why a value, in an interface of the type named from, is no t.
func (in *Interpreter) failedAssertion(from string, value any, t types.Type) machine.PlainError {
	wanted, ok := t.Underlying().(*types.Interface)
	if !ok || value == nil {
		text := fmt.Sprintf("interface conversion: %s is %s, not %s", from, box.TypeName(value), gotype.Name(t))
		if box.TypeName(value) == gotype.Name(t) {
			text += " (types from different scopes)"
		}
		return machine.PlainError(text)
	}
	dynamic := in.typeOfValue(value)
	in.typeMu.Lock()
	defer in.typeMu.Unlock()
	missing, _ := types.MissingMethod(dynamic, wanted, true)
	return machine.PlainError(fmt.Sprintf("interface conversion: %s is not %s: missing method %s", box.TypeName(value), gotype.Name(t), missing.Name()))
}
