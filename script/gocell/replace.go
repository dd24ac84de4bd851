package gocell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/types"
	"io"
	"log"
	"math/rand"
	"reflect"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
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
	case "bytes":
		return map[string]any{"Repeat": func(s []byte, n int) []byte { m.reserve(n, uintptr(len(s))); return bytes.Repeat(s, n) }}
	case "math/rand":
		return map[string]any{"Perm": func(n int) []int { m.reserve(n, intBytes); return rand.Perm(n) }}
	case "strings":
		return map[string]any{
			"Lines": strings.Lines, "SplitSeq": strings.SplitSeq, "FieldsSeq": strings.FieldsSeq,
			"Repeat": func(s string, n int) string {
				m.reserve(n, uintptr(len(s)))
				return strings.Repeat(s, n)
			},
		}
	default:
		return nil
	}
}

func printFunctions(stdin io.Reader, stdout io.Writer) map[string]any {
	sprint := func(format func(...any) string) func(...any) string {
		return func(args ...any) string { return format(snapshots(args...)...) }
	}
	fprint := func(w io.Writer, args ...any) (int, error) { return io.WriteString(w, sprint(fmt.Sprint)(args...)) }
	fprintln := func(w io.Writer, args ...any) (int, error) { return io.WriteString(w, sprint(fmt.Sprintln)(args...)) }
	fprintf := func(w io.Writer, format string, args ...any) (int, error) {
		format, args = printable(format, args)
		return fmt.Fprintf(w, format, args...)
	}
	return map[string]any{
		"Print":    func(args ...any) (int, error) { return fprint(stdout, args...) },
		"Println":  func(args ...any) (int, error) { return fprintln(stdout, args...) },
		"Printf":   func(format string, args ...any) (int, error) { return fprintf(stdout, format, args...) },
		"Fprintf":  fprintf,
		"Fprint":   fprint,
		"Fprintln": fprintln,
		"Sprint":   sprint(fmt.Sprint),
		"Sprintln": sprint(fmt.Sprintln),
		"Sprintf": func(format string, args ...any) string {
			format, args = printable(format, args)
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

func printable(format string, args []any) (string, []any) {
	if !strings.Contains(format, "%p") { // a copy has another address
		args = snapshots(args...)
	}
	return withTypeNames(format, args)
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

const intBytes = strconv.IntSize / 8

// allocationGuards replaces the methods that allocate as much as they are told to.
func (m *machine) allocationGuards() map[string]any {
	return map[string]any{
		"(*strings.Builder).Grow": func(b *strings.Builder, n int) { m.reserve(n, 1); b.Grow(n) },
		"(*bytes.Buffer).Grow":    func(b *bytes.Buffer, n int) { m.reserve(n, 1); b.Grow(n) },
		"(*math/rand.Rand).Perm":  func(r *rand.Rand, n int) []int { m.reserve(n, intBytes); return r.Perm(n) },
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
