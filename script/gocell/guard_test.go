package gocell

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestFailuresAreExplainedAndContained(t *testing.T) {
	for cell, want := range map[string]string{
		"x := nope":                 "In[2]:1:6: undefined: nope",
		"\nfunc r() int {}":         "In[2]:2:15: missing return",
		"x := 1\n}":                 "In[2]:2:1: this } closes nothing",
		"if true {":                 "In[2]:1:10: the cell ends in the middle",
		`import "example.com/x"`:    "only the standard library",
		"type F func() F; var f F":  "refers to itself",
		"s := []int{1}\n\ns[5] = 1": "index out of range [5] with length 1\n\tat In[2]:3",
		"s := []int{1}\nswitch {\ncase s[1] > 0:\n}":                "with length 1\n\tat In[2]:3",
		"func f() {\npanic(`x`)\n}\nf()":                            "panic: x\n\tat In[2]:2\n\tat In[2]:4",
		"go func() { panic(`x`) }(); select {}":                     "in a goroutine: panic: x",
		"time.AfterFunc(0, func() { panic(`x`) }); select {}":       "in a goroutine: panic: x",
		"var g sync.WaitGroup; g.Go(func() { panic(1) }); g.Wait()": "in a goroutine: panic: 1",
		"func f(n int) int { return f(n+1) + 1 }; f(0)":             "stack overflow",
		"make([]float32, 1<<36)":                                    "out of memory",
		"s := []int{1}; for { s = append(s, s...) }":                "out of memory",
		"var a [1 << 36]int":                                        "larger than 1 GiB",
		"var m sync.Mutex; m.Unlock()":                              "not locked",
		"var m sync.RWMutex; m.RUnlock()":                           "not locked",
		"var m sync.Mutex; sync.Locker(&m).Unlock()":                "not locked",
		"var m sync.RWMutex; m.RLocker().Unlock()":                  "not locked",
		"sync.NewCond(new(sync.Mutex)).Wait()":                      "not locked",
		"s := []any{nil}; s[0] = s; fmt.Println(s)":                 "contains itself",
		"m := map[int]any{}; m[0] = m; m":                           "contains itself",
		"rand.Perm(1 << 38)":                                        "out of memory",
		"new(strings.Builder).Grow(1 << 40)":                        "out of memory",
		"s := strings.Repeat(`x`, 1<<27+1); s += s":                 "out of memory",
		"for { go func() { select {} }() }":                         "goroutines are running",
		"1" + strings.Repeat("+1", 3000):                            "nests more than",
		"[]int{" + strings.Repeat("1,", 1e5) + "}":                  "tokens",
		`import "reflect"; type P int; reflect.TypeOf(P(1))`:        "reflect cannot describe main.P",
		"t := *time.NewTimer(1)":                                    "keep the pointer",
		"time.Local = nil":                                          "cannot assign to time.Local",
		"var m sync.RWMutex; m.Lock(); m.RUnlock()":                 "not locked",
		`import "io"; type R struct{ io.Reader }; r := &R{}; r.Reader = io.LimitReader(r, 1); io.ReadAll(r)`:                     "stack overflow",
		`import "bufio"; a, b := bufio.NewWriter(nil), bufio.NewWriter(nil); a.Reset(b); b.Reset(a); a.Write(make([]byte, 1e4))`: "stack overflow",
		`import "reflect"; any(reflect.TypeOf(1)).(interface{ NumMethod() int }).NumMethod()`:                                    "NumMethod is not available",
		"defer recover()":   "does not stop a panic",
		"println([]int{1})": "use fmt.Println",
		`import "io"; type W int; func (W) WriteByte(byte) error { return nil }; any(W(0)).(io.ByteWriter)`: "cannot be held as one",
		"make(chan [1 << 20]byte)":               "smaller than 64 KiB",
		"os.Exit(3)":                             "status 3",
		`import "log"; log.Default().Fatal("x")`: "status 1",
	} {
		n := newNotebook(t)
		n.run("kept := 42")
		if _, err := n.try(t.Context(), cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", cell, err, want)
		}
		if got := n.run("kept"); got != "42" {
			t.Errorf("%s: afterwards, kept = %s", cell, got)
		}
	}
}

func TestTheLibraryAsksBeforeItAllocates(t *testing.T) {
	for _, cell := range []string{
		"slices.Repeat([]int{1}, 1<<40)", "bytes.Repeat([]byte(s), 1<<30)", "new(bytes.Buffer).Grow(1 << 40)",
		"strings.Join(make([]string, 1<<16), s)", "strings.ReplaceAll(s, `x`, s)", "bytes.ReplaceAll([]byte(s), nil, []byte(s))",
		"var b strings.Builder; for { b.WriteString(s) }", "var b bytes.Buffer; for w := io.Writer(&b); ; { w.Write([]byte(s)) }",
		"var b bytes.Buffer; for { fmt.Fprint(&b, s) }", "for { s = fmt.Sprint(s, s) }", "for { s = strconv.Quote(s + s) }",
		"io.ReadAll(rand.New(rand.NewSource(1)))", "bufio.NewReaderSize(os.Stdin, 1<<40)", "image.NewGray(image.Rect(0, 0, 1e6, 1e6))",
		"fmt.Println(slices.Repeat([][]byte{[]byte(s)}, 1e5))", "var a, b [1 << 21]int",
		"func f() { var a [1 << 20]int; b, c := a, a; f() }; f()",
		"new(big.Int).Lsh(big.NewInt(1), 1<<40)", "new(big.Int).Exp(big.NewInt(2), big.NewInt(1<<40), nil)",
		"new(big.Int).MulRange(1, 1<<40)", "new(big.Int).Binomial(1<<40, 1<<39)", "new(big.Int).SetBit(new(big.Int), 1<<40, 1)",
		"big.NewRat(1, 3).FloatString(1 << 40)", "new(big.Float).SetPrec(big.MaxPrec).Quo(big.NewFloat(1), big.NewFloat(3))",
		"interface{ MulRange(a, b int64) *big.Int }(new(big.Int)).MulRange(-1<<40, -1)", "strconv.AppendFloat(nil, 1, 'f', 1<<40, 64)",
		`fmt.Sprintf("%999999d", make([]int, 1e4))`, `fmt.Sprintf("%*d", 999999, make([]int, 1e4))`, `fmt.Sprintf(strings.Repeat("%[1]s", 1e4), s)`,
		"var v any; for range 60 { v = []any{v, v} }; fmt.Sprint(v)", "var v any; for range 60 { v = map[int]any{0: v, 1: v} }; v",
		"type T struct{ L, R *T }; var v *T; for range 60 { v = &T{v, v} }; json.Marshal(v)",
		"e := errors.New(s); for range 60 { e = errors.Join(e, e) }; e.Error()", "json.MarshalIndent(make([]int, 1e4), ``, s)",
		"var v [][1 << 10]int; json.Unmarshal([]byte(`[` + strings.Repeat(`[],`, 1e5) + `[]]`), &v)",
		"var v [][1 << 10]int; json.NewDecoder(strings.NewReader(`[` + strings.Repeat(`[],`, 1e5) + `[]]`)).Decode(&v)",
		"strings.NewReplacer(`x`, s).Replace(s)", "regexp.MustCompile(`x`).ReplaceAllString(s, s)", "regexp.MustCompile(`(x)`).FindAllStringSubmatch(s, -1)",
		"regexp.MustCompile(`x`).ReplaceAllStringFunc(s, func(string) string { return s })",
		"bufio.NewReader(endless{}).ReadString(1)", "c := bufio.NewScanner(endless{}); c.Buffer(nil, 1<<50); c.Scan()", "csv.NewReader(endless{}).ReadAll()",
		"io.Copy(new(bytes.Buffer), endless{})", "new(bytes.Buffer).ReadFrom(endless{})", "io.Copy(bufio.NewWriter(io.MultiWriter(new(strings.Builder))), endless{})",
		"w := tabwriter.NewWriter(new(bytes.Buffer), 1<<40, 0, 0, ' ', 0); fmt.Fprint(w, \"a\\tb\"); w.Flush()",
		"var b bytes.Buffer; w := gzip.NewWriter(&b); for range 20 { w.Write([]byte(s)) }; w.Close(); r, _ := gzip.NewReader(&b); io.ReadAll(r)",
		"png.Encode(io.Discard, image.Black)", `image.Decode(strings.NewReader("GIF89a\xff\xff\xff\xff\x00\x00\x00"))`,
		"var b bytes.Buffer; png.Encode(&b, image.Rect(0, 0, 2000, 1000)); png.Decode(&b)",
		"l := list.New(); l.PushBack(0); for { l.PushBackList(l) }", "fmt.Sprint(new(big.Float).SetMantExp(big.NewFloat(1), 1<<30))",
	} {
		n := newNotebookWith(t, Options{MemoryBytes: 24 << 20})
		n.run(`import ("bufio"; "compress/gzip"; "container/list"; "encoding/csv"; "encoding/json"; "image"; "image/png"; "io"; "math/big"; "regexp"; "text/tabwriter")
			type endless struct{}; func (endless) Read(p []byte) (int, error) { return len(p), nil }
			s := strings.Repeat("x", 1<<20)`)
		if _, err := n.try(t.Context(), cell); err == nil || !strings.Contains(err.Error(), "out of memory") {
			t.Errorf("%s: error %v", cell, err)
		}
	}
}

func TestACellDoesNotSeeOrSetTheProcess(t *testing.T) {
	threads := runtime.GOMAXPROCS(0)
	got := newNotebook(t).run(`import "runtime"; runtime.GOMAXPROCS(77); go func() { select {} }()
		fmt.Sprint(os.Args, runtime.NumGoroutine(), runtime.GOMAXPROCS(0))`)
	if want := fmt.Sprint("[cell] 2 ", threads); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHugeOperandsWithSmallResultsAreAllowed(t *testing.T) {
	got := newNotebook(t).run(`import "math/big"; n, z := big.NewInt, func() *big.Int { return new(big.Int) }
		fmt.Sprint(z().Exp(n(2), n(1<<40), n(7)), z().Exp(n(-1), n(1<<40), nil), z().MulRange(-1<<40, 1<<40), z().Binomial(1<<40, 1))`)
	if got != "2 1 0 1099511627776" {
		t.Errorf("got %s", got)
	}
}

func TestALargeArrayIsNotCopiedToBeIndexed(t *testing.T) {
	n := newNotebook(t)
	n.run("var table [1 << 20]int; func get(i int) int { return table[i] + table[i+1] }")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	n.run("for i := range 20 { get(i) }")
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
		t.Errorf("the calls allocate %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func TestNothingFollowsAValueThatContainsItself(t *testing.T) {
	n := newNotebookCalling(t, map[string]any{"Describe": func(m map[int][]any) string { return fmt.Sprint(m) }})
	n.run(`import ("encoding/json"; "image"; "image/draw"; "io"; "log"; "reflect")
		s := []any{nil}; s[0] = s
		e := &os.PathError{}; e.Err = e
		type N struct{ Next *N }
		func chain() (n *N) { for range 20000 { n = &N{n} }; return }`)
	for _, cell := range []string{
		"panic(s)", "go panic(s); select {}", "fmt.Println(&s)", "&s", "log.Print(s)", "test.Describe(map[int][]any{0: s})",
		"n := &N{}; n.Next = n; json.Marshal(n)", "json.NewEncoder(io.Discard).Encode(chain())", "reflect.DeepEqual(chain(), chain())",
		"e.Error()", "error(e).Error()", "fmt.Sprint([]any{e})", "errors.Is(e, io.EOF)", "panic(e)",
		"r := &io.LimitedReader{N: 1}; r.R = r; io.ReadAll(r)", "u := &image.Uniform{}; u.C = u; draw.Draw(image.NewRGBA(image.Rect(0, 0, 1, 1)), image.Rect(0, 0, 1, 1), u, image.Point{}, 0)",
	} {
		if _, err := n.try(t.Context(), cell); err == nil || !strings.Contains(err.Error(), "contains itself") {
			t.Errorf("%s: error %v", cell, err)
		}
	}
	got := n.run(`type T struct{ kids []any; up *T }; a, b := &T{}, &T{}; a.kids, b.kids, a.up = []any{a}, []any{b}, a; b.up = b
		text, _ := json.Marshal(a)
		fmt.Sprint(fmt.Sprint(a) == fmt.Sprintf("&{[%p] %[1]p}", a), reflect.DeepEqual(a, b), string(text))`)
	if got != "true true{}" {
		t.Errorf("a cycle that the library does not follow gives %s", got)
	}
}

func TestWhatIsNotOfferedIsRefusedBeforeTheCellRuns(t *testing.T) {
	n := newNotebook(t)
	for cell, want := range map[string]string{
		`import "runtime"; runtime.Breakpoint()`:         "runtime.Breakpoint is not available in a cell: it acts on",
		`import r "runtime"; f := r.LockOSThread; f()`:   "runtime.LockOSThread is not",
		`import "reflect"; reflect.ValueOf(1).Call(nil)`: "reflect.ValueOf is not",
		`import "text/template"`:                         "use fmt.Sprintf",
		`import "net/http"`:                              "fetch files on a line",
		`import "runtime/debug"`:                         "a cell has bufio, bytes,",
		`(&os.Process{Pid: os.Getpid()}).Kill()`:         "os.Process is not",
		`var f *os.File; f.Fd()`:                         "os.File.Fd is not",
		`os.Opem("x")`:                                   "undefined: os.Opem",
	} {
		if text, err := n.try(t.Context(), `print("ran"); `+cell); text != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %q, %v", cell, text, err)
		}
	}
}

func TestDataRacesCorruptNothing(t *testing.T) {
	got := newNotebook(t).run(`import "encoding/json"
		m, group := map[int]int{}, sync.WaitGroup{}
		var all []string; var last any; var text strings.Builder
		for k := range 4 { group.Go(func() { for i := range 5000 {
			m[i*4+k], all, last = i, append(all[:i%2*len(all)], "x"), []any{i, "x"}[k%2]
			fmt.Fprint(&text, last)
		} }) }
		for range 20 { json.Marshal(m); json.Unmarshal([]byte("{\"0\": 0}"), &m); _ = fmt.Sprint(m); time.Sleep(1) }
		group.Wait(); len(m)`)
	if got != "20000" {
		t.Errorf("the map has %s entries", got)
	}
}

func TestGoroutinesThatNeverWaitStillTakeTurns(t *testing.T) {
	n := newNotebook(t)
	n.run("done := false; go func() { for {} }()")
	n.run("go func() { done = true }(); for !done {}")
}

func TestManyDeferredCallsNeedNoStack(t *testing.T) {
	if got := newNotebook(t).run("n := 0; func count() { n++ }; func() { for range 100000 { defer count() } }(); n"); got != "100000" {
		t.Errorf("%s calls ran", got)
	}
}

func TestAFinalCallShowsItsError(t *testing.T) {
	if got := newNotebook(t).run(`os.WriteFile("", nil, 0o666)`); !strings.HasPrefix(got, "open : ") {
		t.Errorf("got %q", got)
	}
}
