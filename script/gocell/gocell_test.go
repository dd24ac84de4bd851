package gocell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

type notebook struct {
	*Interpreter
	t     testing.TB
	count int

	mu     sync.Mutex
	output strings.Builder
}

func newNotebook(t testing.TB) *notebook { return newNotebookWith(t, Options{}) }

func newNotebookWith(t testing.TB, options Options) *notebook {
	n := &notebook{t: t}
	options.Stdout, options.Stderr = n, cmp.Or[io.Writer](options.Stderr, n)
	options.MemoryBytes = cmp.Or(options.MemoryBytes, 1<<28)
	n.Interpreter = New(options)
	t.Cleanup(n.Close)
	return n
}

// newNotebookCalling returns a notebook whose cells have a package named test.
func newNotebookCalling(t testing.TB, symbols map[string]any) *notebook {
	return newNotebookWith(t, Options{Packages: []Package{{Path: "test", Symbols: symbols}}})
}

func (n *notebook) Write(p []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.output.Write(p)
}

// try runs a cell, and returns its output followed by its values.
func (n *notebook) try(ctx context.Context, code string) (string, error) {
	n.count++
	values, err := n.Run(ctx, fmt.Sprintf("In[%d]", n.count), code)
	n.mu.Lock()
	defer n.mu.Unlock()
	text := n.output.String()
	n.output.Reset()
	for _, v := range values {
		text += v.Text
	}
	return text, err
}

func (n *notebook) run(code string) string {
	n.t.Helper()
	text, err := n.try(n.t.Context(), code)
	if err != nil {
		n.t.Fatalf("%s%v", text, err)
	}
	return text
}

func TestStateCarriesBetweenCells(t *testing.T) {
	for cells, want := range map[string]string{
		`var x = 1; fmt.Println(x)`:                                         "1\n",
		`import "math" ¦ import "math" ¦ math.Sqrt(4)`:                      "2",
		`x := 1 ¦ x := x + 1 ¦ x`:                                           "2",
		`x := 1 ¦ x := float64(x) / 2; func f() float64 { return x } ¦ f()`: "0.5",
		`var a = 2 ¦ var b = a * 2 ¦ b`:                                     "4",
		`x := 1; func f() int { return x } ¦ x := 5 ¦ f()`:                  "5",
		`x = 6; var x int`:                                                  "undefined: x",
		`func f() int { return x }; y := x; x := 1`:                         "x is used before its declaration",
		`func f() int { return 1 } ¦ func g() int { return f() } ¦ func f() int { return 2 } ¦ g()`:                         "2",
		`func f[T any](T) int { return 1 } ¦ func g() int { return f(0) } ¦ func f[T any](T) int { return 2 } ¦ g()`:        "2",
		`type P struct{ a int } ¦ type P struct{ b, c int } ¦ P{1, 2}`:                                                      "{1 2}",
		`type P struct{ a int }; p := P{1} ¦ type P struct{ a int } ¦ p == P{1}`:                                            "true",
		`type P struct{ a int }; ps := []P{{4}}; func f() int { return ps[0].a } ¦ f()`:                                     "4",
		`type P int; var e any = P(1) ¦ func (P) String() string { return "a" }; P(0).String() ¦ e`:                         "a",
		`type P int; func (P) M() int { return 1 }; func g() int { return P(0).M() } ¦ func (P) M() int { return 2 } ¦ g()`: "2",
		`type P int ¦ func (P) M() int { return nope } ¦ P(0).M()`:                                                          "P(0).M undefined",
		`defer fmt.Println("d") ¦ 1`:                                         "1",
		`func main() { fmt.Println("m") } ¦ 1`:                               "1",
		"package main\nvar a = b + 1\nvar b = 2\nfunc main() { println(a) }": "3\n",
		`strconv.Atoi("12")`:                                                 "12",
		`x := 1 ¦ x := "s"; panic(1); y := 2 ¦ x`:                            "s",
		`x := 1 ¦ panic(1); x := "s" ¦ x`:                                    "1",
		`make([]int, 1000)`:                                                  "0 … 900 more]",
		"package main\nvar n = func() int { m := 1; func() { m++ }(); return m }()\nfunc main() { print(n) }": "2",
		`1 << 70`: "overflows int",
		`const N = 4; func n() int { return N } ¦ const N = 8`:                        "the earlier N is still used by n; run that code again to use the new one\n",
		`const N = 4; func n() int { return N } ¦ const N = 4`:                        "",
		`k := 1; func f() int { return k } ¦ k := 2.5`:                                "k is still used by f; run that code again to use the new one\n",
		`type P int; p := []P{} ¦ type P bool`:                                        "P is still used by p; run that code again to use the new one\n",
		`var a = f(); func f() int { return b }; var b = 2`:                           "f uses b, which is declared later",
		"var a = f()\nfunc f() int { return b }\nvar b = 2\nfunc main() { print(a) }": "2",
		`type S[T any] []T; func (S[T]) A() {}; S[int]{}.A() ¦ func (S[T]) B() {}`:    "belongs in the cell that declares it",
		`[30][30]int{}`:                "0 … 10 more] … 10 more]",
		"\ufeffx := 1\r\nx // one\r\n": "1",
	} {
		n := newNotebook(t)
		var got string
		var err error
		for cell := range strings.SplitSeq(cells, "¦") {
			got, err = n.try(t.Context(), cell)
		}
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && got != want && !strings.HasSuffix(got, " "+want) {
			t.Errorf("%s gives %q, %v; want %q", cells, got, err, want)
		}
	}
}

func TestInterrupt(t *testing.T) {
	for _, cell := range []string{"for {}", "<-make(chan int)", "time.Sleep(time.Hour)", "again: goto again", "for range 100 { go func() { for {} }() }; for {}", "var n int; fmt.Scan(&n)",
		"for { func() { defer func() { recover() }(); for {} }() }", "var g sync.WaitGroup; g.Add(1); g.Wait()",
		"var m sync.Mutex; m.Lock(); m.Lock()", "var o sync.Once; o.Do(func() { o.Do(nil) })", "var a, b [1 << 20]int; for { a = b }",
		`import "io"; io.Copy(io.Discard, rand.New(rand.NewSource(1)))`, "c := sync.NewCond(new(sync.Mutex)); c.L.Lock(); c.Wait()"} {
		ctx, cancel := context.WithCancel(t.Context())
		n := newNotebookWith(t, Options{
			Stdin:    readerFunc(func() error { <-ctx.Done(); return ctx.Err() }),
			Packages: []Package{{Path: "test", Symbols: map[string]any{"Interrupt": func() { time.AfterFunc(50*time.Millisecond, cancel) }}}},
		})
		n.run("count := 0; next := func() int { count++; return count }")
		_, err := n.try(ctx, "defer func() { count = 10 }(); test.Interrupt()\n"+cell)
		cancel()
		if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "In[2]:2") {
			t.Errorf("%s: error %v", cell, err)
		}
		if got := n.run("next()"); got != "11" {
			t.Errorf("%s: afterwards, next() = %s", cell, got)
		}
	}
}

func TestDeadlockIsRemarkedOn(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	n := newNotebookWith(t, Options{Stderr: writerFunc(func([]byte) { cancel() })})
	if _, err := n.try(ctx, "c := make(chan int); go func() { time.Sleep(1200 * time.Millisecond); time.AfterFunc(1200*time.Millisecond, func() { c <- 1 }) }(); <-c\nc <- 2"); !strings.HasSuffix(fmt.Sprint(err), "In[1]:2") {
		t.Errorf("the remark came at %v", err)
	}
}

type readerFunc func() error

func (r readerFunc) Read([]byte) (int, error) { return 0, r() }

type writerFunc func([]byte)

func (w writerFunc) Write(p []byte) (int, error) { w(p); return len(p), nil }

func TestInterruptedTranslationChangesNothing(t *testing.T) {
	n := newNotebook(t)
	n.run("func f() int { return 1 }; func g() int { return f() }")
	cell := "func f() int { return 2 }\n" + strings.Repeat("_ = f() + g()\n", 3000) + "select {}"
	for _, delay := range []time.Duration{0, 3 * time.Millisecond, 10 * time.Millisecond, 30 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), delay)
		_, err := n.try(ctx, cell)
		cancel()
		if got := n.run("g()"); (got == "1") != strings.Contains(err.Error(), "while compiling") {
			t.Errorf("after %v, g() = %s", err, got)
		}
	}
}

func TestCodeLeftInALibraryCallDoesNotLoopOn(t *testing.T) {
	blocked, turns := make(chan struct{}), make(chan int, 1)
	ctx, cancel := context.WithCancel(t.Context())
	n := newNotebookCalling(t, map[string]any{"Call": func(turn int) {
		if turn > 0 {
			turns <- turn
		}
		cancel()
		<-blocked
	}})
	n.run("late := false")
	if _, err := n.try(ctx, "defer func() { late = true }(); for i := range 2 { test.Call(i); late = true }"); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "In[2]:1") {
		t.Fatal(err)
	}
	n.run("1")
	close(blocked)
	select {
	case <-turns:
		t.Error("the interrupted loop took another turn")
	case <-time.After(100 * time.Millisecond):
	}
	if n.run("late") != "false" {
		t.Error("the interrupted cell changed a variable during a later one")
	}
}

func TestACellWaitsForAnInterruptedCallThatUsesAMap(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	blocked := make(chan struct{})
	n := newNotebookCalling(t, map[string]any{"Read": func(map[int]int) { cancel(); <-blocked }})
	if _, err := n.try(ctx, "m := map[int]int{}; test.Read(m)"); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	ctx, cancel = context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := n.try(ctx, "m[0] = 1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("while the map is in use, a cell gives %v", err)
	}
	close(blocked)
	if got := n.run("len(m)"); got != "0" {
		t.Errorf("the map has %s entries", got)
	}
}

func TestCodeLeftBehindStaysOutOfALaterTrace(t *testing.T) {
	blocked := make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	n := newNotebookCalling(t, map[string]any{
		"Call":    func() { cancel(); <-blocked },
		"Release": func() { close(blocked); time.Sleep(100 * time.Millisecond) },
	})
	if _, err := n.try(ctx, "for { test.Call() }"); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := n.try(t.Context(), "test.Release(); panic(1)"); fmt.Sprint(err) != "panic: 1\n\tat In[2]:1" {
		t.Errorf("error %v", err)
	}
}

func TestCompleteAndDescribe(t *testing.T) {
	n := newNotebook(t)
	n.run("type P struct{ width int; sync.Mutex }; points := []P{{}}")
	for code, want := range map[string]string{
		"poi": "points", "points[0].wi": "width", "points[0].Tr": "TryLock", "f(strings.ToUpperS": "ToUpperSpecial",
		"for index := range 3 {\n\tind": "index", "slices.SortS": "SortStableFunc", "strc": "strconv",
	} {
		if names, _ := n.Complete(code, len(code)); !slices.Equal(names, []string{want}) {
			t.Errorf("%q completes to %v, want %s", code, names, want)
		}
	}
	code := `strings.Repeat("a", `
	if symbol, _ := n.Describe(code, len(code)); symbol.Declaration != "func strings.Repeat(string, int) string" {
		t.Errorf("%q is described as %+v", code, symbol)
	}
}
