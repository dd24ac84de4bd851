// Package hot runs translated arithmetic as Go closures.
//
// yaegi takes tens of nanoseconds for each operator, and the translation adds its
// own, for positions, bounds and interrupts. That is no matter except in a loop over
// a million numbers. So the text of a loop, or of a function that it may call,
// is offered here first: labels, gotos, assignments and calls, in which every operand
// has a type. What Go's statements mean was settled by the translation; only the
// operators are spelled out again. Text with anything else in it stays with yaegi.
//
// hot.go runs such code, statement.go compiles it, place.go has what has an address, and number.go arithmetic.
package hot

import (
	"reflect"
	"unsafe"

	"warpbook/script/gocell/internal/machine"
)

// A Symbol is what a name in a loop stands for.
type Symbol struct {
	// Type is that of a variable, or with IsType the type that the name spells.
	Type   reflect.Type
	IsType bool
	// Inner marks a variable that nothing outside the loop uses.
	Inner bool
	// Value is set, in place of Type, for a name that never changes.
	Value reflect.Value
	// Helper, if set, is the body of the function in Value. It keeps none of its arguments.
	Helper machine.Helper
}

// A LookUp finds a name.
type LookUp func(name string) (Symbol, bool)

// A program is compiled statements.
type program struct {
	slots []slot
	words int // how many of the slots hold a new number
	entry *block
}

// A frame holds the address of each slot.
type frame []unsafe.Pointer

// A block is a run of statements with a jump at its end. An exit has no next.
type block struct {
	steps       []func(frame)
	condition   source[bool]
	taken, next *block
	exit        int
}

func (p *program) newFrame(outer []reflect.Value) frame {
	f, words := make(frame, len(p.slots)), make([]uint64, p.words)
	for i, s := range p.slots {
		switch {
		case s.fixed != nil:
			f[i] = s.fixed
		case !s.inner:
			f[i], outer = outer[0].UnsafePointer(), outer[1:]
		case s.inWord:
			f[i], words = unsafe.Pointer(&words[0]), words[1:]
		default:
			f[i] = reflect.New(s.typ).UnsafePointer()
		}
	}
	return f
}

func (p *program) run(f frame) (exit int) {
	b := p.entry
	for b.next != nil {
		for _, step := range b.steps {
			step(f)
		}
		if b.taken != nil && b.condition.in(f) {
			b = b.taken
		} else {
			b = b.next
		}
	}
	return b.exit
}

// A Loop is ready to run.
type Loop struct {
	// Outer names the variables whose addresses Run takes, and Exits the labels outside that it may go to.
	Outer, Exits []string
	program      *program
}

// CompileLoop returns nil if the statements are not of the kind that this package knows.
func CompileLoop(statements string, lookUp LookUp) *Loop {
	c := compile(statements, lookUp)
	if c == nil {
		return nil
	}
	return &Loop{c.outer, c.exits, c.program}
}

// Run runs the loop on pointers to its Outer variables, and returns an index in Exits.
func (l *Loop) Run(outer []reflect.Value) int { return l.program.run(l.program.newFrame(outer)) }

// CompileFunction is CompileLoop for a function, whose variables are all Inner.
func CompileFunction(statements string, lookUp LookUp, params, results []string) machine.Body {
	c := compile(statements, lookUp)
	if c == nil {
		return nil
	}
	p, in, out := c.program, c.names(params), c.names(results)
	return func(args []reflect.Value) []reflect.Value {
		f := p.newFrame(nil)
		for i, param := range in {
			param.reflect(f).Set(args[i])
		}
		p.run(f)
		return reflectAll(out, f)
	}
}

// Conversion returns a Helper that converts a number as the closures do.
func Conversion(from, to reflect.Type) machine.Helper {
	symbols := map[string]Symbol{"x": {Type: from, Inner: true}, "y": {Type: to, Inner: true}, "T": {Type: to, IsType: true}}
	body := CompileFunction("y = T(x)\ngoto done\n", func(name string) (Symbol, bool) { return symbols[name], true }, []string{"x"}, []string{"y"})
	return func(_ reflect.Type, args []reflect.Value) []reflect.Value { return body(args) }
}
