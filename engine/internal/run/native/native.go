// Package native runs kernels and host code as the processor's own code, which
// it generates when they are first needed. Results are those of package emu, on
// which it falls back for whatever is rare.
//
// The work passes through four packages: shape finds what is the same in all
// lanes, translate makes lir of the IR, lir allocates registers, and x86 encodes.
// This one keeps a kernel's variants (kernel.go), and runs their code and serves its
// exits, for blocks (runner.go) and for host code (host.go).
package native

import (
	"runtime"
	"sync"
	"unsafe"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/translate"
	"warpbook/engine/internal/run/native/x86"
)

// Tier is a kind of generated code.
type Tier struct {
	Name        string
	vectorBytes int
}

// Tiers lists those that this computer can run, the fastest first. There are none if its system refuses executable pages.
var Tiers = sync.OnceValue(func() []Tier {
	tiers := processorTiers()
	if tiers == nil {
		return nil
	}
	pages, err := mapCode([]byte{0})
	if err != nil {
		return nil
	}
	unmapCode(pages)
	return tiers
})

// code is a program that is ready to run. Its pages go when it is collected.
type code struct {
	*translate.Program
	text     []byte
	offsetOf func(lir.Label) int
	entry    uintptr
	pool     []byte
}

// generate returns nil if there is no translation, or if the system refuses executable pages.
func (t Tier) generate(translation func(*lir.Unit, lir.Target) *translate.Program) *code {
	unit := &lir.Unit{VectorBytes: t.vectorBytes}
	target := x86.New(unit)
	c := &code{Program: translation(unit, target)}
	if c.Program == nil {
		return nil
	}
	bytes, offsetOf := target.Link()
	text, err := mapCode(bytes)
	if err != nil {
		return nil
	}
	runtime.AddCleanup(c, unmapCode, text)
	c.text, c.offsetOf, c.pool = text, offsetOf, unit.Pool()
	c.entry = c.address(target.Entry)
	return c
}

func (c *code) address(l lir.Label) uintptr { return addressOf(&c.text[c.offsetOf(l)]) }

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// aligned returns n zeros that suit any vector.
func aligned(n int) []byte {
	data := make([]byte, n+lir.MaxVectorBytes)
	start := int(-addressOf(&data[0]) % lir.MaxVectorBytes)
	return data[start : start+n]
}

// tank is about how many operations run between looks at the world outside.
const tank = 1 << 17

// A core is the memory in which one goroutine runs a program.
type core struct {
	*code
	context *translate.Context
}

func (c *code) newCore() core {
	below := int(ir.AlignUp(int64(len(c.pool)), lir.MaxVectorBytes))
	data := aligned(below + c.ContextBytes)
	copy(data[below-len(c.pool):], c.pool)
	k := core{c, (*translate.Context)(unsafe.Pointer(&data[below]))}
	*k.word(lir.StateFuel) = tank
	return k
}

// word returns that at an offset from the context.
func (c core) word(offset translate.Cell) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(c.context), offset))
}

// aim makes the next resume start at a label, in a frame.
func (c core) aim(l lir.Label, frame *byte) {
	*c.word(lir.StateResume), *c.word(lir.StateFrame) = uint64(c.address(l)), uint64(addressOf(frame))
}

// resume runs code until it exits, and returns the site.
func (c core) resume() *translate.Site {
	enter(c.entry, unsafe.Pointer(c.context))
	return c.Sites[*c.word(lir.StateSite)]
}

// frameOffset returns where, among some frames, code has stopped.
func (c core) frameOffset(frames []byte) int {
	return int(uintptr(*c.word(lir.StateFrame)) - addressOf(&frames[0]))
}

func (c core) stop(site *translate.Site, frame *byte) translate.Stop {
	return translate.Stop{Site: site, Context: c.context, Frame: unsafe.Pointer(frame)}
}

func tableOf[T any](entries []T) translate.Table {
	return translate.Table{Address: addressOf(unsafe.SliceData(entries)), Len: uint64(len(entries))}
}
