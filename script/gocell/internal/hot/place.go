package hot

import (
	"go/ast"
	"go/types"
	"reflect"
	"unsafe"

	"warpbook/script/gocell/internal/machine"
)

// A place is an expression that has an address. Each is checked as it is
// computed, and only one goroutine runs, so an address is always that of a typ.
type place struct {
	typ     reflect.Type
	address func(frame) unsafe.Pointer
	// A variable or a constant is at slot-1 in the frame, and any other place has zero.
	slot int
}

func (p place) reflect(f frame) reflect.Value { return reflect.NewAt(p.typ, p.address(f)).Elem() }

func reflectAll(places []place, f frame) []reflect.Value {
	values := make([]reflect.Value, len(places))
	for i, p := range places {
		values[i] = p.reflect(f)
	}
	return values
}

// A slot is one entry of a frame: a fixed address, a new variable for each run, or else one of Outer.
type slot struct {
	typ   reflect.Type
	fixed unsafe.Pointer
	inner bool
	// inWord says that an inner variable is a number or a bool.
	inWord bool
	// constant says that what is at the fixed address does not change.
	constant bool
}

func (c *compiler) addSlot(s slot) place {
	i := len(c.slots)
	if s.inWord = s.inner && s.typ.Kind() <= reflect.Float64; s.inWord {
		c.words++
	}
	c.slots = append(c.slots, s)
	return place{typ: s.typ, slot: i + 1, address: func(f frame) unsafe.Pointer { return f[i] }}
}

func (c *compiler) constant(v reflect.Value) place {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return c.addSlot(slot{typ: v.Type(), fixed: copied.UnsafePointer(), constant: true})
}

func (c *compiler) name(name string) place {
	if p, ok := c.places[name]; ok {
		return p
	}
	symbol, ok := c.lookUp(name)
	require(ok)
	if symbol.Value.IsValid() {
		c.places[name] = c.constant(symbol.Value)
	} else if c.places[name] = c.addSlot(slot{typ: symbol.Type, inner: symbol.Inner}); !symbol.Inner {
		c.outer = append(c.outer, name)
	}
	return c.places[name]
}

func (c *compiler) names(names []string) (places []place) {
	for _, name := range names {
		places = append(places, c.name(name))
	}
	return places
}

func (c *compiler) place(e ast.Expr) place {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return c.name(e.Name)
	case *ast.StarExpr:
		return c.dereference(c.place(e.X))
	case *ast.SelectorExpr:
		if id, ok := e.X.(*ast.Ident); ok && id.Name == "h" {
			return c.name(types.ExprString(e))
		}
		x := c.selectable(e.X)
		field, _ := x.typ.FieldByName(e.Sel.Name)
		require(len(field.Index) == 1)
		base, offset := x.address, field.Offset
		return place{typ: field.Type, address: func(f frame) unsafe.Pointer { return unsafe.Add(base(f), offset) }}
	case *ast.IndexExpr:
		return element(c.selectable(e.X), as[int](c.value(e.Index)))
	default:
		panic(unsupported{})
	}
}

// selectable returns what is indexed or selected from, which may be given by its pointer.
func (c *compiler) selectable(e ast.Expr) place {
	x := c.place(e)
	if x.typ.Kind() == reflect.Pointer {
		return c.dereference(x)
	}
	return x
}

func (c *compiler) dereference(pointer place) place {
	if pointer.slot > 0 && c.slots[pointer.slot-1].constant { // It leads to a variable of the notebook.
		if address := *(*unsafe.Pointer)(c.slots[pointer.slot-1].fixed); address != nil {
			return c.addSlot(slot{typ: pointer.typ.Elem(), fixed: address})
		}
	}
	x := as[unsafe.Pointer](value{place: pointer})
	return place{typ: pointer.typ.Elem(), address: func(f frame) unsafe.Pointer {
		address := x.in(f)
		if address == nil {
			panic(machine.ErrNilPointer)
		}
		return address
	}}
}

// A header is how a slice or a string starts.
type header struct {
	data   unsafe.Pointer
	length int
}

func at(list header, size, i int) unsafe.Pointer {
	if uint(i) >= uint(list.length) {
		machine.FailIndex(i, list.length)
	}
	return unsafe.Add(list.data, i*size)
}

func element(x place, index source[int]) place {
	t, base := reflect.TypeFor[byte](), x.address
	if x.typ.Kind() != reflect.String {
		t = x.typ.Elem()
	}
	size := int(t.Size())
	if x.typ.Kind() == reflect.Array {
		length := x.typ.Len()
		return place{typ: t, address: func(f frame) unsafe.Pointer { return at(header{base(f), length}, size, index.in(f)) }}
	}
	list := as[header](value{place: x})
	return place{typ: t, address: func(f frame) unsafe.Pointer { return at(list.in(f), size, index.in(f)) }}
}

func store[T any](p place, x source[T]) func(frame) {
	slot, address := p.slot-1, p.address
	if slot >= 0 {
		return func(f frame) { *(*T)(f[slot]) = x.in(f) }
	}
	return func(f frame) {
		stored := x.in(f)
		*(*T)(address(f)) = stored
	}
}

func assign(to place, from value) func(frame) {
	switch kind := to.typ.Kind(); {
	case numbers[kind] != nil:
		return numbers[kind].store(to, from)
	case kind == reflect.Bool:
		return store(to, as[bool](from))
	case kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Func || kind == reflect.Chan:
		return store(to, as[unsafe.Pointer](from))
	case kind == reflect.String:
		return store(to, as[string](from))
	case kind == reflect.Slice: // All slices are stored alike.
		return store(to, as[[]byte](from))
	default:
		require(from.address != nil)
		return func(f frame) { to.reflect(f).Set(from.reflect(f)) }
	}
}
