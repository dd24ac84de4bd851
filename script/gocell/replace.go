package gocell

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"io"
	"log"
	"reflect"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"
)

// A Stream stands in for os.Stdout and os.Stderr.
type Stream struct{ io.Writer }

// WriteString writes text.
func (s *Stream) WriteString(text string) (int, error) { return io.WriteString(s.Writer, text) }

func variable[T any](value T) reflect.Value { return reflect.ValueOf(&value).Elem() }

// replacements returns the symbols of a standard package that yaegi lacks, or
// that would bypass the notebook's streams or end its process.
func (in *Interpreter) replacements(path string) map[string]any {
	m := in.machine
	switch path {
	case "fmt":
		return printFunctions(in.options.Stdin, in.options.Stdout)
	case "log":
		return logFunctions(log.New(in.options.Stderr, "", log.LstdFlags), m)
	case "os":
		return map[string]any{
			"Stdin":  variable(in.options.Stdin),
			"Stdout": variable(&Stream{in.options.Stdout}),
			"Stderr": variable(&Stream{in.options.Stderr}),
			"Exit":   m.exit,
		}
	case "time":
		return map[string]any{
			"Sleep":     func(d time.Duration) { m.await(reflect.ValueOf(time.After(d))) },
			"AfterFunc": func(d time.Duration, fn func()) *time.Timer { return time.AfterFunc(d, m.contained(fn)) },
		}
	case "context":
		return map[string]any{
			"AfterFunc": func(ctx context.Context, fn func()) func() bool { return context.AfterFunc(ctx, m.contained(fn)) },
		}
	case "errors":
		return map[string]any{"As": in.errorAs}
	case "slices":
		return map[string]any{"sortOrdered": sortOrdered, "sortStable": sort.SliceStable, "sortUnstable": sort.Slice}
	case "strings":
		return map[string]any{
			"Lines": strings.Lines, "SplitSeq": strings.SplitSeq, "FieldsSeq": strings.FieldsSeq,
			"Repeat": func(s string, n int) string {
				m.reserve(n, reflect.ArrayOf(len(s), reflect.TypeFor[byte]()))
				return strings.Repeat(s, n)
			},
		}
	default:
		return nil
	}
}

func printFunctions(stdin io.Reader, stdout io.Writer) map[string]any {
	fprintf := func(w io.Writer, format string, args ...any) (int, error) {
		format, args = withTypeNames(format, args)
		return fmt.Fprintf(w, format, args...)
	}
	return map[string]any{
		"Print":   func(args ...any) (int, error) { return fmt.Fprint(stdout, args...) },
		"Println": func(args ...any) (int, error) { return fmt.Fprintln(stdout, args...) },
		"Printf":  func(format string, args ...any) (int, error) { return fprintf(stdout, format, args...) },
		"Fprintf": fprintf,
		"Sprintf": func(format string, args ...any) string {
			format, args = withTypeNames(format, args)
			return fmt.Sprintf(format, args...)
		},
		"Errorf": func(format string, args ...any) error {
			format, args = withTypeNames(format, args)
			return fmt.Errorf(format, args...)
		},
		"Scan":   func(args ...any) (int, error) { return fmt.Fscan(stdin, args...) },
		"Scanln": func(args ...any) (int, error) { return fmt.Fscanln(stdin, args...) },
		"Scanf":  func(format string, args ...any) (int, error) { return fmt.Fscanf(stdin, format, args...) },
	}
}

func logFunctions(logger *log.Logger, m *machine) map[string]any {
	symbols := map[string]any{
		"Default": func() *log.Logger { return logger },
		"New":     log.New,
		"Logger":  (*log.Logger)(nil),
	}
	for method, bound := range reflect.ValueOf(logger).Methods() {
		symbols[method.Name] = bound
		if suffix, ok := strings.CutPrefix(method.Name, "Fatal"); ok {
			printer, _ := reflect.TypeOf(logger).MethodByName("Print" + suffix)
			fatal := func(args []reflect.Value) []reflect.Value {
				printer.Func.CallSlice(args)
				m.exit(1)
				return nil
			}
			m.guardedMethods["(*log.Logger)."+method.Name] = reflect.MakeFunc(method.Type, fatal)
			symbols[method.Name] = reflect.MakeFunc(bound.Type(), func(args []reflect.Value) []reflect.Value {
				return fatal(append(results(logger), args...))
			})
		}
	}
	return symbols
}

// An Exit is the cause of a Panic when a cell calls os.Exit or log.Fatal.
type Exit struct{ Status int }

func (e Exit) Error() string { return fmt.Sprintf("the cell exited with status %d", e.Status) }

func (m *machine) exit(status int) {
	m.stop(Exit{status})
	runtime.Goexit()
}

// syncGuards replaces the methods whose misuse Go cannot recover from, and
// those that an interrupt could not end.
func (m *machine) syncGuards() map[string]reflect.Value {
	unlock := func(name string, tryLock func() bool, undo, release func()) {
		if tryLock() {
			undo()
			panic(fmt.Errorf("sync: %s of a mutex that is not locked", name))
		}
		release()
	}
	return map[string]reflect.Value{
		"(*sync.Mutex).Unlock":    reflect.ValueOf(func(l *sync.Mutex) { unlock("Unlock", l.TryLock, l.Unlock, l.Unlock) }),
		"(*sync.RWMutex).Unlock":  reflect.ValueOf(func(l *sync.RWMutex) { unlock("Unlock", l.TryRLock, l.RUnlock, l.Unlock) }),
		"(*sync.RWMutex).RUnlock": reflect.ValueOf(func(l *sync.RWMutex) { unlock("RUnlock", l.TryLock, l.Unlock, l.RUnlock) }),
		"(*sync.WaitGroup).Go":    reflect.ValueOf(func(g *sync.WaitGroup, fn func()) { g.Go(m.contained(fn)) }),
		"(*sync.WaitGroup).Wait": reflect.ValueOf(func(g *sync.WaitGroup) {
			done := make(chan struct{})
			go m.contained(func() {
				defer close(done)
				g.Wait()
			})()
			m.await(reflect.ValueOf(done))
		}),
	}
}

// errorAs is errors.As, also for targets whose type a cell declared.
func (in *Interpreter) errorAs(err error, target any) bool {
	b, ok := target.(boxed)
	if !ok {
		return errors.As(err, target)
	}
	into := reflect.ValueOf(b.contents().value).Elem()
	if v, ok := in.dynamicCast(err, b.contents().typ.typ.Underlying().(*types.Pointer).Elem(), into.Type()); ok {
		into.Set(v)
		return true
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return in.errorAs(err, target) })
	}
	return err != nil && in.errorAs(errors.Unwrap(err), target)
}

// sortOrdered sorts a slice of numbers or strings at compiled speed.
func sortOrdered(slice any) {
	v := reflect.ValueOf(slice)
	sort.Slice(slice, func(i, j int) bool { return CompareKeys(v.Index(i), v.Index(j)) < 0 })
}
