package gocell

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"warpbook/script/gocell/internal/check"
)

const testImports = `import ("bytes"; "cmp"; "encoding/json"; "errors"; "fmt"; "maps"; "math"; "os"; "runtime"; "slices"; "sort"; "strconv"; "strings"; "sync"; "time")
`

const testUses = `var _ = []any{bytes.ToUpper, cmp.Or[int], json.Valid, errors.New, fmt.Sprint, maps.Keys[map[int]int], math.Abs, os.Exit,
	runtime.GC, slices.Max[[]int], sort.Ints, strconv.Itoa, strings.Map, sync.OnceFunc, time.Now}
`

// compiledOutputs builds all the cells into one program, and returns what each prints.
func compiledOutputs(t *testing.T, cells []txtar.File) []string {
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var imports, calls strings.Builder
	for i, c := range cells {
		decls, statements := check.Split(string(c.Data))
		write(fmt.Sprintf("p%d/p.go", i), fmt.Sprintf("package cell\n%s%s\n%sfunc Run() {\n%s\n}", testImports, decls, testUses, statements))
		fmt.Fprintf(&imports, "import p%d \"cells/p%[1]d\"\n", i)
		fmt.Fprintf(&calls, "p%d.Run(); os.Stdout.WriteString(\"\\f\")\n", i)
	}
	write("go.mod", "module cells\ngo 1.26")
	write("main.go", fmt.Sprintf("package main\nimport \"os\"\n%sfunc main() {\n%s}", &imports, &calls))
	command := exec.CommandContext(t.Context(), "go", "run", ".")
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.Split(strings.ReplaceAll(string(output), "cell.", "main."), "\f")
}

func TestCellsAgreeWithCompiledGo(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/programs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	cells := archive.Files
	for seed := range uint64(4) {
		cells = append(cells, txtar.File{Name: fmt.Sprint("random ", seed), Data: randomProgram(seed)})
	}
	cells = append(cells, txtar.File{Name: "random arithmetic", Data: randomArithmetic()})
	want := compiledOutputs(t, cells)
	for i, c := range cells {
		t.Run(c.Name, func(t *testing.T) {
			n := newNotebook(t)
			n.run(testImports)
			if got := n.run(string(c.Data) + "\n{}"); got != want[i] {
				t.Errorf("a cell prints\n%s\nand compiled Go\n%s", got, want[i])
			}
		})
	}
}

// randomProgram mixes assignments to every kind of place with control flow.
// Nothing in it panics, or depends on an order that Go leaves open.
func randomProgram(seed uint64) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	grammar := map[byte][]string{
		'L': {"a", "b", "s.n", "t.v[1]", "p.n", "(*q)", "arr[§I&3]", "sl[§I&3]", "m[§I&3]", "p.v[§I&1]"},
		'I': {"§L", "§L", "§L", "7", "(§L + §I)", "(§L * §I)", "(§L - §I)", "(§L ^ §I)", "(§L >> (§I & 7))", "(§L / (§I | 1))",
			"-(§L)", "int(uint8(§L) + u)", "int(float32(int8(§L)) * 0.3)", "twice(§I)", "s.sum()", "min(§L, §I)", "len(sl[§I&3:])"},
		'B': {"(§L < §I)", "(§L&1 == 0)", "(§B && §B)", "(§B || §B)", "!§B", "(s == t)", "ok"},
		'S': {"§L = §I", "§L += §I", "§L++", "u -= uint8(§L)", "ok = §B", "a, b = b, §I", "s, t = t, s", "*p = t", "s = S{§I, [2]int{s.n, §I}}",
			"p = &s", "p = &S{n: §I}", "q = &arr[§I&3]", "q = &p.n", "t = s.bumped()", "p.bump()", "copy(sl, arr[1:])", "arr = [4]int{arr[1], §I}",
			"if §B { §S } else { §S; §S }", "for i := range 3 { if §B { continue }; §S; b += i }", "{ a := §I; §S; b ^= a }",
			"switch §L & 3 { case 0, 1: §S; fallthrough; default: §S; case 2: }", "func() { defer func(n int) { b += n }(§I); §S }()",
			"{ old := s; §S; t = old }", "{ var e any = s; §S; t = e.(S) }", "for _, v := range arr { §S; a -= v }"},
	}
	var expand func(symbol byte, depth int) string
	expand = func(symbol byte, depth int) string {
		choices := grammar[symbol]
		if depth > 4 {
			choices = choices[:2]
		}
		pieces := strings.Split(choices[rng.IntN(len(choices))], "§")
		for i := 1; i < len(pieces); i++ {
			pieces[i] = expand(pieces[i][0], depth+1) + pieces[i][1:]
		}
		return strings.Join(pieces, "")
	}
	text := []byte(`type S struct { n int; v [2]int }
func (s S) sum() int { return s.n + s.v[0] }
func (s S) bumped() S { s.v[0]++; return s }
func (s *S) bump() { s.n++ }
func twice(n int) int { n *= 2; return n }
`)
	for range 5 {
		text = append(text, `{ a, b, u, ok := 3, 5, uint8(200), false
var s, t S
arr, sl, m, p, q := [4]int{1, 2, 3, 4}, []int{5, 6, 7, 8}, map[int]int{}, &t, new(int)
`...)
		for i := range 30 {
			statement := expand('S', 0)
			if i%2 == 0 { // for package hot
				statement = "for range 1 { " + statement + " }"
			}
			text = fmt.Appendf(text, "%s\nfmt.Println(a, b, u, ok, s, t, arr, sl, m, *p, *q)\n", statement)
		}
		text = append(text, "}\n"...)
	}
	return text
}

// randomArithmetic applies every operator and conversion to every kind of number: outside
// a loop, which yaegi runs, and in a loop and in a function, which package hot does.
func randomArithmetic() (text []byte) {
	rng := rand.New(rand.NewPCG(1, 0))
	integers := strings.Fields("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64")
	kinds := append([]string{"float32", "float64"}, integers...)
	for _, kind := range kinds {
		forms := strings.Fields("x+y x-y x*y x/y -x min(x,y) max(x,y) x<y x<=y x>y x>=y x==y x!=y")
		if slices.Contains(integers, kind) {
			forms = append(forms, strings.Fields("x%y x&y x|y x^y x&^y ^x x<<(y&15) x>>(y&127) x>>uint8(y)")...)
			for _, to := range kinds {
				forms = append(forms, to+"(x)")
			}
		} else {
			forms = append(forms, "float32(x)", "float64(x)", "int(x/1e9)", "int8(x/1e17)", "uint16(max(x,-x)/1e15)")
		}
		list := strings.Join(forms, ", ")
		text = fmt.Appendf(text, "{ a, b := %d, %d; x, y := %s(a), %[3]s(b|1)\nfmt.Println(%s)\nfor range 1 { fmt.Println(%[4]s) }\n", int64(rng.Uint64()), int64(rng.Uint64()), kind, list)
		text = fmt.Appendf(text, "fmt.Println(func(z %s) %[1]s { return z - x/y }(y)) }\n", kind)
	}
	return text
}
