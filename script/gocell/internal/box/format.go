package box

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/gotype"
)

// fmt serves %T and %p without asking the operand, so a box gets these verbs in their place.
const (
	TypeVerb    = '\uE000'
	AddressVerb = '\uE001'
)

// Format prints the value as fmt would, inside another, if its type were compiled.
func (b Box) Format(s fmt.State, verb rune) { b.format(s, verb, false) }

// Operand returns what to give fmt so that it prints value.
func Operand(value any) any {
	if b, ok := Of(value); ok {
		return operand(b)
	}
	return value
}

// An operand is a box that is printed by itself.
type operand Box

func (o operand) Format(s fmt.State, verb rune) { Box(o).format(s, verb, true) }

func (b Box) format(s fmt.State, verb rune, outermost bool) {
	p := formatter{State: s, verb: verb, format: fmt.FormatString(s, verb), goSyntax: verb == 'v' && s.Flag('#')}
	switch flags := strings.TrimSuffix(p.format, string(verb)); verb {
	case TypeVerb:
		fmt.Fprintf(s, flags+"s", gotype.Name(b.Type.Declared))
	case AddressVerb:
		fmt.Fprintf(s, flags+"p", b.Value)
	default:
		p.value(b.Type, reflect.ValueOf(b.Value), outermost, true)
	}
}

type formatter struct {
	fmt.State
	verb     rune
	format   string
	goSyntax bool
}

// value prints v. As in fmt, only an outermost pointer is followed, and the
// methods of a value in an unexported field are not used.
func (p formatter) value(d *Type, v reflect.Value, outermost, exported bool) {
	if b, ok := Of(v.Interface()); ok {
		d, v = b.Type, reflect.ValueOf(b.Value)
	}
	if d == nil {
		p.plain(v, exported)
		return
	}
	if exported && p.byMethod(Box{d, v.Interface()}) {
		return
	}
	switch kind := v.Kind(); {
	case p.goSyntax && (kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		fmt.Fprint(p, gotype.Name(d.Declared), "(nil)")
	case p.goSyntax && kind == reflect.Pointer && v.IsNil():
		fmt.Fprint(p, "(", gotype.Name(d.Declared), ")(nil)")
	case kind == reflect.Struct:
		fields := d.Declared.Underlying().(*types.Struct)
		p.list(d, "{", "}", v.NumField(), func(i int) {
			if p.goSyntax || p.verb == 'v' && p.Flag('+') {
				fmt.Fprint(p, fields.Field(i).Name(), ":")
			}
			p.value(d.Parts[i], v.Field(i), false, exported && fields.Field(i).Exported())
		})
	case (kind == reflect.Slice || kind == reflect.Array) && (v.Type().Elem().Kind() != reflect.Uint8 || !strings.ContainsRune("sqxX", p.verb)):
		p.list(d, "[", "]", v.Len(), func(i int) { p.value(d.Parts[0], v.Index(i), false, exported) })
	case kind == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, CompareKeys)
		p.list(d, "map[", "]", len(keys), func(i int) {
			p.value(d.Parts[0], keys[i], false, exported)
			fmt.Fprint(p, ":")
			p.value(d.Parts[1], v.MapIndex(keys[i]), false, exported)
		})
	case kind == reflect.Pointer && outermost && !v.IsNil() && !gotype.Is[*types.Basic](gotype.Pointee(d.Declared)):
		fmt.Fprint(p, "&")
		p.value(d.Parts[0], v.Elem(), false, exported)
	case kind == reflect.Pointer:
		p.plain(v, false)
	default:
		complaint := "%!" + string(p.verb) + "(" // how fmt starts to refuse a verb
		text := fmt.Sprintf(p.format, v.Interface())
		if rest, ok := strings.CutPrefix(text, complaint+v.Type().String()); ok {
			text = complaint + gotype.Name(d.Declared) + rest
		}
		fmt.Fprint(p, text)
	}
}

// byMethod lets a value print itself, if it has the method for the verb.
func (p formatter) byMethod(b Box) (printed bool) {
	if v := reflect.ValueOf(b.Value); v.Kind() == reflect.Pointer && v.IsNil() {
		defer func() {
			if recover() != nil {
				fmt.Fprint(p, "<nil>")
				printed = true
			}
		}()
	}
	if method, ok := (*b.Type.Methods.Load())["Format"]; ok && method.Type().NumIn() == 3 && method.Type().In(1) == reflect.TypeFor[fmt.State]() {
		b.Call("Format", Variable(p.State), reflect.ValueOf(p.verb))
		return true
	}
	names, format := []string{"Error", "String"}, p.format
	if p.goSyntax {
		names, format = []string{"GoString"}, "%s"
	}
	for _, name := range names {
		if strings.ContainsRune("vsxXq", p.verb) && b.has(name, reflect.TypeFor[string]()) {
			fmt.Fprintf(p, format, b.Call(name)[0].String())
			return true
		}
	}
	return false
}

// plain prints a value that needs no description.
func (p formatter) plain(v reflect.Value, exported bool) {
	if v.Kind() == reflect.Interface && v.Elem().Kind() == reflect.Pointer {
		v = v.Elem()
	}
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil() && (!exported || v.NumMethod() == 0):
		fmt.Fprintf(p, "%p", v.Interface())
	case v.Kind() == reflect.Interface && v.IsNil() && p.goSyntax:
		fmt.Fprint(p, v.Type(), "(nil)")
	case v.Kind() == reflect.Interface && v.IsNil():
		fmt.Fprint(p, "<nil>")
	case !exported && v.Type().PkgPath() != "" && v.Kind() != reflect.Interface:
		// fmt calls no method of a reflect.Value that comes from an unexported field.
		fmt.Fprintf(p, p.format, reflect.ValueOf(struct{ hidden any }{v.Interface()}).Field(0).Elem())
	default:
		fmt.Fprintf(p, p.format, v.Interface())
	}
}

func (p formatter) list(d *Type, opening, closing string, n int, item func(i int)) {
	separator := " "
	if p.goSyntax {
		opening, separator, closing = gotype.Name(d.Declared)+"{", ", ", "}"
	}
	fmt.Fprint(p, opening)
	for i := range n {
		if i > 0 {
			fmt.Fprint(p, separator)
		}
		item(i)
	}
	fmt.Fprint(p, closing)
}

// CompareKeys orders the keys of a map as fmt does.
func CompareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.Kind() == reflect.Array:
		for i := range a.Len() {
			if order := CompareKeys(a.Index(i), b.Index(i)); order != 0 {
				return order
			}
		}
		return 0
	case a.Kind() == reflect.Struct:
		for i := range a.NumField() {
			if order := CompareKeys(a.Field(i), b.Field(i)); order != 0 {
				return order
			}
		}
		return 0
	default:
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	}
}
