package ir

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `var @table constant 16 align 8 readonly = "\x01;," at 8 @twice 0
func @twice(f64 %x) f64 noinline {
b0:
  %0 = f64 fmul.rz.exact %x, 2.0
  return %0
}
kernel @sum(ptr restrict %in, ptr byvalue 12 align 4 %shape, i32 %n) bounds 256 2 0 {
  local $tile 64 align 4
b0:
  declare of $tile
  %0 = i32 threadIdx.y
  jump -> b1
b1: loop unroll 4 from b1, b0
  %i.1 = i32 phi %i.7, %0
  %2 = ptr index.unsigned %in, %i.1, #16
  %3 = f32 load.global.v4.b32.readonly %2, #-16
  %4 = f32 extract %3, #0
  %5 = f32 shuffle.down -1, %4, 1, 32
  store.v2.b32.align4 $tile, %5, 0x7fc00000.f32
  %6 = f64 call 1e+100 of @twice
  check_bounds.b32.align0 7L of $gone
  %i.7 = i32 add.nowrap %i.1, undef.i32
  %8 = i1 lt_s %i.7, %n
  branch %8 -> b1, b2
b2:
  store.b64 @table, 0p
  store.b32 $tile, -1.5f, #4
  return
}
`

func TestTextParsesBack(t *testing.T) {
	m, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sample, m.String()); diff != "" {
		t.Error(diff)
	}
}

func TestCloneIsIndependent(t *testing.T) {
	m, _ := Parse(sample)
	clone := m.Clone()
	for _, f := range m.Funcs {
		for v := range f.Values {
			clear(v.Args)
		}
		f.Symbol = "changed"
	}
	if err := clone.Verify(); err != nil {
		t.Fatal(err)
	}
	_, kernel, _ := strings.Cut(sample, "kernel")
	if got, want := clone.Func("sum").String(), "kernel"+kernel; got != want {
		t.Error(cmp.Diff(want, got))
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ right, wrong, message string }{
		{"%x, 2.0", "%x, 2.0f", "types do not match"},
		{"return %0", "return", "wrong arguments"},
		{"  return %0\n", "", "no terminator"},
		{"phi %i.7, %0", "phi %0", "wrong arguments"},
		{"-1, %4", "-1, %3", "vector load"},
		{"-> b1, b2", "-> b1, b1", "different successors"},
		{"-> b1, b2", "-> b1, b9", "no block b9"},
		{"store.b32 $tile", "store.b32 $gone", "not in the frame"},
		{"add.nowrap", "add.fast", `unknown modifier "fast"`},
		{"%i.7, %n", "%i.7, %m", "%m is not defined"},
	} {
		if _, err := Parse(strings.Replace(sample, c.right, c.wrong, 1)); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("with %q: got %v, want %q", c.wrong, err, c.message)
		}
	}
}
