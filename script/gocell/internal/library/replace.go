package library

import (
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"reflect"
	"runtime"
	"sort"
	"strings"
	"sync"
	"time"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/weigh"
)

// makeReplacements returns, by Name, what stands in for a part of the standard library
// that would bypass the notebook's streams, keep the turn, or misread a box.
// A name in lower case is there for the package's file in generic/.
func (l *Library) makeReplacements() map[string]any {
	m, stdout := l.machine, l.options.Stdout
	stdin := l.watchReader(input{l})
	symbols := map[string]any{
		"context.AfterFunc": func(ctx context.Context, fn func()) func() bool { return context.AfterFunc(ctx, m.Callback(fn)) },

		"errors.As": l.errorAs,
		"errors.Is": func(err, target error) bool { l.inspect(box.Variable(err)); return box.ErrorIs(err, target) },

		"fmt.Print":   func(args ...any) (int, error) { return fmt.Fprint(stdout, args...) },
		"fmt.Printf":  func(format string, args ...any) (int, error) { return fmt.Fprintf(stdout, format, args...) },
		"fmt.Println": func(args ...any) (int, error) { return fmt.Fprintln(stdout, args...) },
		"fmt.Scan":    func(args ...any) (int, error) { return fmt.Fscan(stdin, args...) },
		"fmt.Scanf":   func(format string, args ...any) (int, error) { return fmt.Fscanf(stdin, format, args...) },
		"fmt.Scanln":  func(args ...any) (int, error) { return fmt.Fscanln(stdin, args...) },

		"io/ioutil.ReadFile": l.readFile,
		"iter.pull":          func(seq func(func(bool) bool)) (func() (bool, bool), func()) { return iter.Pull(seq) },

		"os.Args":     box.Variable([]string{"cell"}),
		"os.Exit":     m.Exit,
		"os.ReadFile": l.readFile,
		"os.Stderr":   box.Variable(&Stream{l.options.Stderr}),
		"os.Stdin":    box.Variable[io.Reader](input{l}),
		"os.Stdout":   box.Variable(&Stream{stdout}),

		"reflect.DeepEqual": l.deepEqual,
		"reflect.TypeOf":    typeOf,

		"runtime.GOMAXPROCS":   func(int) int { return runtime.GOMAXPROCS(0) }, // The emulator runs on the same threads.
		"runtime.Gosched":      func() { m.Aside(runtime.Gosched) },
		"runtime.NumGoroutine": func() int { return 1 + m.Goroutines() },

		"slices.sortOrdered":  sortOrdered,
		"slices.sortStable":   sort.SliceStable,
		"slices.sortUnstable": sort.Slice,

		"sync.Cond.Broadcast":  func(c *sync.Cond) { m.CondWake(c, true) },
		"sync.Cond.Signal":     func(c *sync.Cond) { m.CondWake(c, false) },
		"sync.Cond.Wait":       m.CondWait,
		"sync.Mutex.Lock":      func(mutex *sync.Mutex) { m.Lock(mutex) },
		"sync.Mutex.Unlock":    func(mutex *sync.Mutex) { m.Unlock(mutex) },
		"sync.Once.Do":         m.Once,
		"sync.OnceFunc":        l.onceFunc,
		"sync.RWMutex.Lock":    func(mutex *sync.RWMutex) { m.Lock(mutex) },
		"sync.RWMutex.RLock":   func(mutex *sync.RWMutex) { m.RLocker(mutex).Lock() },
		"sync.RWMutex.RLocker": m.RLocker,
		"sync.RWMutex.RUnlock": func(mutex *sync.RWMutex) { m.RLocker(mutex).Unlock() },
		"sync.RWMutex.Unlock":  func(mutex *sync.RWMutex) { m.Unlock(mutex) },
		"sync.WaitGroup.Go":    func(g *sync.WaitGroup, fn func()) { m.Go(func() { defer g.Done(); fn() }); g.Add(1) },
		"sync.WaitGroup.Wait":  m.GroupWait,

		"time.AfterFunc": func(d time.Duration, fn func()) *time.Timer { return time.AfterFunc(d, m.Callback(fn)) },
		"time.Sleep":     m.Sleep,
	}
	l.replaceLog(symbols)
	return symbols
}

// replaceLog gives the functions of package log a Logger of the notebook's, and makes Fatal end only the cell.
func (l *Library) replaceLog(symbols map[string]any) {
	standard := log.New(l.options.Stderr, "", log.LstdFlags)
	symbols["log.Default"] = func() *log.Logger { return standard }
	for method, bound := range reflect.ValueOf(standard).Methods() {
		if v, _ := reviewed().of(Name{"log", "", method.Name}); v.treatment != prints {
			if v.treatment != refused {
				symbols["log."+method.Name] = bound.Interface()
			}
			continue
		}
		suffix, fatal := strings.CutPrefix(method.Name, "Fatal")
		printer := method.Name
		if fatal {
			printer = "Print" + suffix
		}
		output := func(logger *log.Logger, args []reflect.Value) []reflect.Value {
			// A Logger holds a mutex while it writes, for which another goroutine would wait in its turn.
			unshared := log.New(logger.Writer(), logger.Prefix(), logger.Flags())
			if reflect.ValueOf(unshared).MethodByName(printer).CallSlice(args); fatal {
				l.machine.Exit(1)
			}
			return nil
		}
		symbols["log."+method.Name] = reflect.MakeFunc(bound.Type(), func(args []reflect.Value) []reflect.Value {
			return output(standard, args)
		}).Interface()
		symbols["log.Logger."+method.Name] = reflect.MakeFunc(method.Type, func(args []reflect.Value) []reflect.Value {
			return output(args[0].Interface().(*log.Logger), args[1:])
		}).Interface()
	}
}

func (l *Library) onceFunc(fn func()) func() {
	var once sync.Once
	inner := sync.OnceFunc(fn) // It repeats a panic.
	return func() {
		l.machine.Once(&once, inner)
		inner()
	}
}

func (l *Library) errorAs(err error, target any) bool {
	pointer := reflect.ValueOf(box.Open(target))
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		panic("errors: target must be a non-nil pointer")
	}
	l.inspect(box.Variable(err))
	return box.ErrorAs(err, target, func(err error) bool {
		v, ok := l.options.Cast(err, target)
		if ok {
			pointer.Elem().Set(v)
		}
		return ok
	})
}

// typeOf refuses a box, of which reflect would describe only the storage.
func typeOf(x any) reflect.Type {
	if _, ok := box.Of(x); ok {
		panic(fmt.Errorf("reflect cannot describe %s, which is interpreted; fmt's %%T and %%+v can", box.TypeName(x)))
	}
	return reflect.TypeOf(x)
}

// deepEqual is reflect.DeepEqual, with a bound on its recursion.
func (l *Library) deepEqual(x, y any) bool {
	type visit struct {
		x, y   uintptr
		length int
		typ    reflect.Type
	}
	seen := map[visit]bool{}
	var equal func(x, y reflect.Value, depth int) bool
	equal = func(x, y reflect.Value, depth int) bool {
		if depth > weigh.MaxDepth {
			panic(weigh.ErrTooDeep)
		}
		if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
			return !x.IsValid() && !y.IsValid()
		}
		all := func(n int, part func(reflect.Value, int) reflect.Value) bool {
			l.machine.Check()
			for i := range n {
				if !equal(part(x, i), part(y, i), depth+1) {
					return false
				}
			}
			return true
		}
		if kind := x.Kind(); kind == reflect.Map || kind == reflect.Pointer || kind == reflect.Slice {
			v := visit{x: x.Pointer(), y: y.Pointer(), typ: x.Type()}
			if kind != reflect.Pointer {
				if v.length = x.Len(); v.length != y.Len() {
					return false
				}
			}
			if x.IsNil() || y.IsNil() || v.x == v.y || seen[v] {
				return x.IsNil() == y.IsNil()
			}
			if x.Type().Elem() == reflect.TypeFor[box.Type]() {
				return false
			}
			seen[v] = true
		}
		switch x.Kind() {
		case reflect.Interface, reflect.Pointer:
			return equal(x.Elem(), y.Elem(), depth+1)
		case reflect.Array, reflect.Slice:
			return all(x.Len(), reflect.Value.Index)
		case reflect.Struct:
			return all(x.NumField(), reflect.Value.Field)
		case reflect.Map:
			keys := x.MapKeys()
			return all(len(keys), func(table reflect.Value, i int) reflect.Value { return table.MapIndex(keys[i]) })
		case reflect.Func:
			return x.IsNil() && y.IsNil()
		default:
			return x.Equal(y)
		}
	}
	return equal(reflect.ValueOf(x), reflect.ValueOf(y), 0)
}

// sortOrdered sorts a slice of numbers or strings at compiled speed.
func sortOrdered(slice any) {
	v := reflect.ValueOf(slice)
	sort.Slice(slice, func(i, j int) bool { return box.CompareKeys(v.Index(i), v.Index(j)) < 0 })
}
