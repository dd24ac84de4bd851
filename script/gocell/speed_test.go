package gocell

import (
	"fmt"
	"math"
	"math/rand"
	"reflect"
	"testing"

	"github.com/traefik/yaegi/interp"
)

// loops are what people write around a kernel. Each takes about 2¹⁷ turns.
var loops = []struct{ name, functions, statements string }{
	{"fill", "", "x := make([]float32, 1<<17); for i := range x { x[i] = float32(i)*0.5 + 1 }"},
	{"random", "", "x := make([]float32, 1<<17); for i := range x { x[i] = rand.Float32() }"},
	{"check", "", `x, y, bad := make([]float32, 1<<17), make([]float32, 1<<17), 0
		for i := 0; i < len(x); i++ { if math.Abs(float64(x[i]-y[i])) > 1e-4 { bad++ } }`},
	{"matmul", "", `n := 51; a, b, c := make([]float32, n*n), make([]float32, n*n), make([]float32, n*n)
		for i := 0; i < n; i++ { for j := 0; j < n; j++ {
			var sum float32
			for k := 0; k < n; k++ { sum += a[i*n+k] * b[k*n+j] }
			c[i*n+j] = sum
		} }`},
	{"append", "", "x := []float32{}; for i := 0; i < 1<<17; i++ { x = append(x, float32(i)) }"},
	{"histogram", "", "m := map[int]int{}; for i := 0; i < 1<<17; i++ { m[i%100] += 1 }"},
	{"calls", "func f(n int) int { return n + 1 }", "for i := 0; i < 1<<17; i++ { f(i) }"},
}

// BenchmarkLoop sets each loop in a cell beside the same text in yaegi, without translation or guards.
func BenchmarkLoop(b *testing.B) {
	for _, loop := range loops {
		b.Run(loop.name+"/cell", func(b *testing.B) {
			n := newNotebook(b)
			for b.Loop() {
				n.run(loop.functions + "\n" + loop.statements)
			}
		})
		b.Run(loop.name+"/yaegi", func(b *testing.B) {
			for b.Loop() {
				plain := interp.New(interp.Options{})
				_ = plain.Use(interp.Exports{"math/math": {"Abs": reflect.ValueOf(math.Abs)}, "rand/rand": {"Float32": reflect.ValueOf(rand.Float32)}})
				if _, err := plain.Eval(fmt.Sprintf("package main; import (\"math\"; \"rand\")\n%s\nfunc main() {\n%s\n}", loop.functions, loop.statements)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkSmallCell(b *testing.B) {
	n := newNotebook(b)
	for b.Loop() {
		n.run("1")
	}
}
