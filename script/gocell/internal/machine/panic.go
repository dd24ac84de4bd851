package machine

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
)

// thrown wraps the argument of a cell's own call of panic.
type thrown struct {
	machine *Machine
	value   any
}

// String is for fmt, which prints the panic of a method that it has called.
func (t thrown) String() string { return t.machine.panicText(t.value) }

// A runtimeError stands for one of Go's own.
type runtimeError string

func (e runtimeError) Error() string { return "runtime error: " + string(e) }
func (runtimeError) RuntimeError()   {}

// A PlainError is one of those that Go prints without a prefix.
type PlainError string

func (e PlainError) Error() string { return string(e) }
func (PlainError) RuntimeError()   {}

// Go's own panics that the translation raises.
const (
	ErrNilPointer    = runtimeError("invalid memory address or nil pointer dereference")
	ErrNegativeShift = runtimeError("negative shift amount")
)

// panicValue returns what compiled Go would have panicked with, where the
// interpreter's use of reflection panicked with p.
func panicValue(p any) any {
	switch p := p.(type) {
	case thrown:
		if p.value == nil {
			return new(runtime.PanicNilError)
		}
		return p.value
	case *reflect.ValueError:
		return ErrNilPointer
	case string:
		switch {
		case !strings.HasPrefix(p, "reflect"):
		case strings.Contains(p, "cannot convert slice"):
			return runtimeError(strings.NewReplacer("reflect: ", "", "to array", "to array or pointer to array", "to pointer to array", "to array or pointer to array").Replace(p))
		case strings.Contains(p, "nil"), strings.Contains(p, "zero Value"):
			return ErrNilPointer
		}
	}
	return p
}

// panicError describes a panic that nothing recovered. An
// error that compiled code panicked with speaks for itself.
func (m *Machine) panicError(p any) error {
	if err, ok := p.(error); ok {
		_, fromRuntime := p.(runtime.Error)
		if _, fromReflection := p.(*reflect.ValueError); !fromRuntime && !fromReflection {
			return err
		}
	}
	return fmt.Errorf("panic: %s", m.panicText(panicValue(p)))
}

// panicText prints the value of a panic where nothing could recover another.
func (m *Machine) panicText(value any) (text string) {
	defer func() {
		if p := recover(); p != nil {
			text = "a value that cannot be printed"
			if err, ok := p.(error); ok {
				text = err.Error()
			}
		}
	}()
	return m.Sprint(value)
}
