package gocell

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/hot"
	"warpbook/script/gocell/internal/machine"
)

// A span is the text of one loop in a function's code, and the range of function.temps that it declared.
type span struct{ start, end, firstTemp, endTemp int }

// maxOuterVariables is within what reflect allows a function to take.
const maxOuterVariables = 100

// extractLoops replaces each outermost loop that package hot can run by a call of it.
func (f *function) extractLoops() {
	text, copied := f.code.String(), 0
	f.code.Reset()
	slices.SortFunc(f.loops, func(a, b span) int { return a.start - b.start })
	for _, s := range f.loops {
		if s.start < copied {
			continue
		}
		inner := map[string]bool{}
		for _, name := range f.temps[s.firstTemp:s.endTemp] {
			inner[name] = true
		}
		loop := hot.CompileLoop(text[s.start:s.end], f.lookUpWith(func(name string) bool { return inner[name] }))
		if loop == nil || len(loop.Outer) > maxOuterVariables {
			continue
		}
		f.code.WriteString(text[copied:s.start])
		f.runLoop(loop)
		copied = s.end
		maps.DeleteFunc(f.types, func(name string, _ types.Type) bool { return inner[name] })
	}
	f.code.WriteString(text[copied:])
}

func (f *function) lookUpWith(isInner func(name string) bool) hot.LookUp {
	return func(name string) (hot.Symbol, bool) {
		if t, ok := f.types[name]; ok {
			return hot.Symbol{Type: f.unit.in.shapes.of(t), Inner: isInner(name)}, true
		}
		symbol, ok := f.unit.symbols[name]
		return symbol, ok
	}
}

// hotBody returns the whole function if package hot can run it.
func (f *function) hotBody(params []operand) machine.Body {
	if f.defers || f.frameBytes > 0 {
		return nil
	}
	return hot.CompileFunction(f.prologue.String()+f.code.String()+"goto done\n", f.lookUpWith(func(string) bool { return true }), codes(params), codes(f.results))
}

func (f *function) runLoop(loop *hot.Loop) {
	var pointers []operand
	for _, name := range loop.Outer {
		pointers = append(pointers, operand{"&" + name, types.NewPointer(f.types[name])})
	}
	exit := f.do("", func(_ reflect.Type, args []reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(loop.Run(args))}
	}, []types.Type{gotype.Int}, pointers...)[0]
	for i, label := range loop.Exits {
		f.emit("if %s == %d { goto %s }", exit.code, i, label)
	}
}

// locals declares the variables that are left.
func (f *function) locals() string {
	var text strings.Builder
	for _, name := range f.temps {
		if t, ok := f.types[name]; ok {
			text.WriteString("var " + name + " " + f.unit.spell(t) + "\n")
		}
	}
	return text.String()
}
