package machine

import (
	"fmt"
	"reflect"
)

// A Helper implements an operation for any types. It is given its own type.
type Helper func(self reflect.Type, args []reflect.Value) []reflect.Value

// Builtin returns the Helper of a built-in function. An append of a whole slice is named "append...".
func (m *Machine) Builtin(name string) Helper {
	switch name {
	case "append", "append...":
		return m.appender(name == "append...")
	case "delete":
		return Effect(func(args []reflect.Value) { args[0].SetMapIndex(args[1], reflect.Value{}) })
	case "clear":
		return Effect(func(args []reflect.Value) { args[0].Clear() })
	case "recover":
		return m.recoverPanic
	case "min", "max":
		return extremum(name == "min")
	case "print", "println":
		return Effect(func(args []reflect.Value) {
			for i, arg := range args {
				if i > 0 && name == "println" {
					fmt.Fprint(m.options.Stderr, " ")
				}
				fmt.Fprint(m.options.Stderr, m.Sprint(arg.Interface()))
			}
			if name == "println" {
				fmt.Fprintln(m.options.Stderr)
			}
		})
	case "panic":
		return Effect(func(args []reflect.Value) { panic(thrown{m, args[0].Interface()}) })
	case "close":
		return Effect(func(args []reflect.Value) { args[0].Close() })
	case "copy":
		return computed(func(args []reflect.Value) any { return reflect.Copy(args[0], args[1]) })
	case "real":
		return computed(func(args []reflect.Value) any { return real(args[0].Complex()) })
	case "imag":
		return computed(func(args []reflect.Value) any { return imag(args[0].Complex()) })
	default:
		return computed(func(args []reflect.Value) any { return complex(args[0].Float(), args[1].Float()) })
	}
}

// Effect makes a Helper without results.
func Effect(body func(args []reflect.Value)) Helper {
	return func(_ reflect.Type, args []reflect.Value) []reflect.Value {
		body(args)
		return nil
	}
}

// computed makes a helper with one result, which is converted as needed.
func computed(body func(args []reflect.Value) any) Helper {
	return func(self reflect.Type, args []reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(body(args)).Convert(self.Out(0))}
	}
}

func extremum(least bool) Helper {
	return computed(func(args []reflect.Value) any {
		switch first := args[0]; {
		case first.CanInt():
			return extreme(args, reflect.Value.Int, least)
		case first.CanUint():
			return extreme(args, reflect.Value.Uint, least)
		case first.CanFloat():
			return extreme(args, reflect.Value.Float, least)
		default:
			return extreme(args, reflect.Value.String, least)
		}
	})
}

func extreme[T int64 | uint64 | float64 | string](args []reflect.Value, get func(reflect.Value) T, least bool) T {
	best := get(args[0])
	for _, arg := range args[1:] {
		if least {
			best = min(best, get(arg))
		} else {
			best = max(best, get(arg))
		}
	}
	return best
}
