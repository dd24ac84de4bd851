package gocell

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
)

// thrown wraps the argument of a cell's own call of panic.
type thrown struct{ value any }

// A runtimeError stands for one of Go's own.
type runtimeError string

func (e runtimeError) Error() string { return "runtime error: " + string(e) }
func (runtimeError) RuntimeError()   {}

type conversionError string

func (e conversionError) Error() string { return string(e) }
func (conversionError) RuntimeError()   {}

const errNilPointer = runtimeError("invalid memory address or nil pointer dereference")

// panicValue returns what compiled Go would have panicked with, where the
// interpreter's use of reflection panicked with p.
func panicValue(p any) any {
	switch p := p.(type) {
	case thrown:
		return p.value
	case *reflect.ValueError:
		return errNilPointer
	case string:
		switch {
		case !strings.HasPrefix(p, "reflect"):
		case strings.Contains(p, "cannot convert slice"):
			return runtimeError(strings.TrimPrefix(p, "reflect: "))
		case strings.Contains(p, "Slice"):
			return runtimeError("slice bounds out of range")
		case strings.Contains(p, "index out of range"):
			return runtimeError("index out of range")
		case strings.Contains(p, "nil"):
			return errNilPointer
		}
	}
	return p
}

// panicError describes a panic that nothing recovered, or returns nil. An
// error that compiled code panicked with speaks for itself.
func panicError(p any) error {
	if p == nil {
		return nil
	}
	if err, ok := p.(error); ok {
		_, fromRuntime := p.(runtime.Error)
		if _, fromReflection := p.(*reflect.ValueError); !fromRuntime && !fromReflection {
			return err
		}
	}
	return fmt.Errorf("panic: %v", panicValue(p))
}
