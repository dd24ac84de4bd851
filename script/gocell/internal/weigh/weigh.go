// Package weigh looks through a value before compiled code does.
//
// Go cannot recover from a full stack or heap, and a value can cause either: one
// that contains itself, or one that holds the same part so many times over that
// its text is huge. A Scale goes where the compiled code will go, but can stop.
package weigh

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"

	"warpbook/script/gocell/internal/box"
)

// MaxDepth is how far one value may lie inside another.
const MaxDepth = 10_000

// ErrTooDeep is the panic of a walk that passes MaxDepth.
var ErrTooDeep = fmt.Errorf("the value contains itself, or nests more than %d deep", MaxDepth)

// A Weight is how much there is of a value, counting a part as often as it is reached.
type Weight struct {
	// Bytes counts numbers, text and the names of fields.
	Bytes float64
	// Items counts the value and all its parts, and Levels adds up their depths.
	Items, Levels float64
}

// A Scale adds up the weight of values.
type Scale struct {
	Weight
	// JSON follows pointers as encoding/json does. Otherwise, as in fmt, only an
	// outermost one is followed, or one whose methods may be called.
	JSON bool
	// Step is called on entering each part, with the least memory that those so far
	// would take if none were shared. It may end the walk.
	Step  func(bytes float64)
	steps float64
	// HasMap says whether a map was seen.
	HasMap bool
}

// Add weighs v.
func (s *Scale) Add(v reflect.Value) { s.add(v, 0, true) }

func (s *Scale) add(v reflect.Value, depth int, follow bool) {
	if depth > MaxDepth {
		panic(ErrTooDeep)
	}
	switch v.Kind() {
	case reflect.Invalid:
		return
	case reflect.Interface:
		if !v.CanInterface() {
			return
		}
		s.add(reflect.ValueOf(box.Open(v.Interface())), depth, follow || v.NumMethod() > 0 && !isBox(v))
		return
	case reflect.Pointer:
		if !v.IsNil() && (follow || s.JSON || v.Type().Implements(errorType) || v.Type().Implements(stringerType)) {
			s.addPointee(v, depth)
		}
	case reflect.String:
		s.Bytes += float64(v.Len())
	case reflect.Slice, reflect.Array:
		s.addElements(v, depth)
	case reflect.Map:
		s.HasMap = true
		s.step()
		for key, value := range v.Seq2() {
			s.add(key, depth+1, false)
			s.add(value, depth+1, false)
		}
	case reflect.Struct:
		s.addFields(v, depth)
	default:
		s.Bytes += float64(v.Type().Size())
	}
	s.Items++
	s.Levels += float64(depth)
}

var errorType, stringerType = reflect.TypeFor[error](), reflect.TypeFor[fmt.Stringer]()

func isBox(v reflect.Value) bool {
	_, ok := box.Of(v.Interface())
	return ok
}

func (s *Scale) step() {
	const partBytes = 16
	s.steps++
	s.Step(partBytes * s.steps)
}

func (s *Scale) addPointee(v reflect.Value, depth int) {
	if !v.CanInterface() {
		return
	}
	s.step()
	switch x := v.Interface().(type) {
	case *bytes.Buffer:
		s.Bytes += float64(x.Len())
	case *strings.Builder:
		s.Bytes += float64(x.Len())
	case *big.Int:
		s.Bytes += float64(x.BitLen()) / 8
	case *big.Rat:
		s.Bytes += float64(x.Num().BitLen()+x.Denom().BitLen()) / 8
	case *big.Float: // Aligning or printing it spells out the exponent.
		s.Bytes += (float64(x.Prec()) + math.Abs(float64(x.MantExp(nil)))) / 8
	case interface{ Unwrap() []error }:
		s.add(reflect.ValueOf(x.Unwrap()), depth, false)
	default:
		s.add(v.Elem(), depth+1, false)
	}
}

// addFields leaves out a compiled type's own fields, which no cell can set. All those of a cell's types are exported.
func (s *Scale) addFields(v reflect.Value, depth int) {
	s.step()
	for field, value := range v.Fields() {
		if (field.IsExported() || field.Anonymous) && (!s.JSON || field.Tag.Get("json") != "-") {
			s.Bytes += float64(len(field.Name))
			s.add(value, depth+1, false)
		}
	}
}

func (s *Scale) addElements(v reflect.Value, depth int) {
	s.step()
	if n := float64(v.Len()); n > 0 && IsFlat(v.Type().Elem()) {
		one := Scale{JSON: s.JSON, Step: s.Step}
		one.add(v.Index(0), depth+1, false)
		s.Weight = Weight{s.Bytes + n*one.Bytes, s.Items + n*one.Items, s.Levels + n*one.Levels}
		return
	}
	for i := range v.Len() {
		s.add(v.Index(i), depth+1, false)
	}
}

// flatStructs holds what IsFlat has found.
var flatStructs sync.Map

// IsFlat reports whether t has only numbers in it, so that all its values weigh the same.
func IsFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return IsFlat(t.Elem())
	case reflect.Struct:
		flat, known := flatStructs.Load(t)
		if !known {
			flat = !slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return !IsFlat(f.Type) })
			flatStructs.Store(t, flat)
		}
		return flat.(bool)
	default:
		return t.Kind() <= reflect.Complex128
	}
}

// TextBytes estimates the memory that printing takes, with each item padded to
// width. A buffer grows to hold the text, which is then copied.
func (w Weight) TextBytes(width float64) float64 {
	const copies, bytesPerItem = 4, 3
	return copies * (w.Bytes + w.Items*(bytesPerItem+width))
}
