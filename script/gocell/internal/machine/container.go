package machine

import (
	"fmt"
	"iter"
	"reflect"
	"unicode/utf8"

	"warpbook/script/gocell/internal/box"
)

// Concatenate is the Helper of + on strings.
func (m *Machine) Concatenate(self reflect.Type, args []reflect.Value) []reflect.Value {
	m.Reserve(float64(args[0].Len() + args[1].Len()))
	return []reflect.Value{reflect.ValueOf(args[0].String() + args[1].String()).Convert(self.Out(0))}
}

// Make is the Helper of make.
func (m *Machine) Make(self reflect.Type, args []reflect.Value) []reflect.Value {
	t, length, capacity := self.Out(0), 0, 0
	if len(args) > 0 {
		length, capacity = int(args[0].Int()), int(args[len(args)-1].Int())
	}
	if t.Kind() == reflect.Map {
		return []reflect.Value{reflect.MakeMap(t)}
	}
	switch {
	case length < 0 && t.Kind() == reflect.Chan:
		panic(PlainError("makechan: size out of range"))
	case length < 0:
		panic(runtimeError("makeslice: len out of range"))
	case capacity < length:
		panic(runtimeError("makeslice: cap out of range"))
	}
	m.Reserve(Times(capacity, t.Elem().Size()))
	if t.Kind() == reflect.Chan {
		return []reflect.Value{reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), capacity).Convert(t)}
	}
	return []reflect.Value{reflect.MakeSlice(t, length, capacity)}
}

func (m *Machine) appender(spread bool) Helper {
	return func(self reflect.Type, args []reflect.Value) []reflect.Value {
		length := args[0].Len() + len(args) - 1
		if spread {
			length = args[0].Len() + args[1].Len()
		}
		if length > args[0].Cap() {
			m.Reserve(Times(length+length/4, self.Out(0).Elem().Size()))
		}
		if spread {
			return []reflect.Value{reflect.AppendSlice(args[0], args[1])}
		}
		return []reflect.Value{reflect.Append(args[0], args[1:]...)}
	}
}

// MapLoad is the Helper of v, ok := table[key].
func MapLoad(self reflect.Type, args []reflect.Value) []reflect.Value {
	v := args[0].MapIndex(args[1])
	if !v.IsValid() {
		return []reflect.Value{reflect.Zero(self.Out(0)), reflect.ValueOf(false)}
	}
	return []reflect.Value{v, reflect.ValueOf(true)}
}

// MapStore is the Helper of table[key] = v.
func MapStore(_ reflect.Type, args []reflect.Value) []reflect.Value {
	args[0].SetMapIndex(args[1], args[2])
	return nil
}

// A cursor returns the values for the next turn of a range loop.
type cursor func() ([]reflect.Value, bool)

// Iterate is a Helper that returns a cursor over its argument, and a function that ends it.
func (m *Machine) Iterate(_ reflect.Type, args []reflect.Value) []reflect.Value {
	var next cursor
	stop := func() {}
	switch x := args[0]; x.Kind() {
	case reflect.String:
		offset := 0
		next = func() ([]reflect.Value, bool) {
			r, size := utf8.DecodeRuneInString(x.String()[offset:])
			offset += size
			return box.Values(offset-size, r), size > 0
		}
	case reflect.Map:
		entries := x.MapRange()
		next = func() ([]reflect.Value, bool) {
			if !entries.Next() {
				return nil, false
			}
			return []reflect.Value{entries.Key(), entries.Value()}, true
		}
	case reflect.Chan:
		next = func() ([]reflect.Value, bool) {
			value, ok := m.await(x)
			return []reflect.Value{value}, ok
		}
	default:
		next, stop = iter.Pull(func(yield func([]reflect.Value) bool) {
			x.Call([]reflect.Value{reflect.MakeFunc(x.Type().In(0), func(values []reflect.Value) []reflect.Value {
				return box.Values(yield(values))
			})})
		})
	}
	return box.Values(next, stop)
}

// Advance is a Helper that returns whether a cursor from Iterate has more, and what.
func Advance(self reflect.Type, args []reflect.Value) []reflect.Value {
	values, ok := args[0].Interface().(cursor)()
	if !ok {
		for i := 1; i < self.NumOut(); i++ {
			values = append(values[:i-1], reflect.Zero(self.Out(i)))
		}
	}
	return append([]reflect.Value{reflect.ValueOf(ok)}, values...)
}

// FailIndex makes the runtime panic in its own words, on a slice that takes no memory.
func FailIndex(i, length int) { _ = make([]struct{}, length)[i] }

// FailSlice is FailIndex for a slice expression.
func FailSlice(ofSlice bool, size int, bounds ...int) {
	if last := bounds[len(bounds)-1]; !ofSlice && last > size {
		panic(runtimeError(fmt.Sprintf("slice bounds out of range [%s%d] with length %d", "::"[:len(bounds)-1], last, size)))
	}
	if x := make([]struct{}, size); len(bounds) == 2 {
		_ = x[bounds[0]:bounds[1]]
	} else {
		_ = x[bounds[0]:bounds[1]:bounds[2]]
	}
}
