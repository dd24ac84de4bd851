package gocell

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Format prints the value as fmt would if its type were compiled.
func (b box) Format(s fmt.State, verb rune) {
	p := formatter{State: s, verb: verb, format: fmt.FormatString(s, verb), goSyntax: verb == 'v' && s.Flag('#')}
	p.value(b.typ, reflect.ValueOf(b.value), true, true)
}

type formatter struct {
	fmt.State
	verb     rune
	format   string
	goSyntax bool
}

// value prints v. As in fmt, only an outermost pointer is followed, and the
// methods of a value in an unexported field are not used.
func (p formatter) value(d *dynamicType, v reflect.Value, outermost, exported bool) {
	if d == nil {
		p.plain(v, exported)
		return
	}
	if exported && !p.goSyntax && strings.ContainsRune("vsxXq", p.verb) && (v.Kind() != reflect.Pointer || !v.IsNil()) {
		for _, name := range []string{"Error", "String"} {
			if b := (box{d, v.Interface()}); b.has(name, reflect.TypeFor[string]()) {
				fmt.Fprintf(p, p.format, b.call(name)[0].String())
				return
			}
		}
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		fields := d.typ.Underlying().(*types.Struct)
		p.list(d, "{", "}", v.NumField(), func(i int) {
			if p.goSyntax || p.verb == 'v' && p.Flag('+') {
				fmt.Fprint(p, fields.Field(i).Name(), ":")
			}
			p.value(d.parts[i], v.Field(i), false, exported && fields.Field(i).Exported())
		})
	case (kind == reflect.Slice || kind == reflect.Array) && (d.parts[0] != nil || p.goSyntax):
		p.list(d, "[", "]", v.Len(), func(i int) { p.value(d.parts[0], v.Index(i), false, exported) })
	case kind == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, CompareKeys)
		p.list(d, "map[", "]", len(keys), func(i int) {
			p.value(d.parts[0], keys[i], false, exported)
			fmt.Fprint(p, ":")
			p.value(d.parts[1], v.MapIndex(keys[i]), false, exported)
		})
	case kind == reflect.Pointer && outermost && !v.IsNil() && !is[*types.Basic](pointee(d.typ)):
		fmt.Fprint(p, "&")
		p.value(d.parts[0], lockedSnapshot(v.Elem()), false, exported)
	default:
		p.plain(v, false)
	}
}

func (p formatter) plain(v reflect.Value, exported bool) {
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil() && (!exported || v.NumMethod() == 0):
		fmt.Fprintf(p, "%p", v.Interface())
	case v.Kind() == reflect.Interface && v.IsNil():
		fmt.Fprint(p, "<nil>")
	default:
		fmt.Fprintf(p, p.format, v.Interface())
	}
}

func (p formatter) list(d *dynamicType, opening, closing string, n int, item func(i int)) {
	separator := " "
	if p.goSyntax {
		opening, separator, closing = typeName(d.typ)+"{", ", ", "}"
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

var verbPattern = regexp.MustCompile(`%[-+# 0-9.*]*[a-zA-Z%]`)

// withTypeNames serves the verbs %T and %p, which fmt does not leave to a box.
func withTypeNames(format string, args []any) (string, []any) {
	if !strings.ContainsAny(format, "Tp") {
		return format, args
	}
	args, next := slices.Clone(args), 0
	return verbPattern.ReplaceAllStringFunc(format, func(verb string) string {
		if verb == "%%" {
			return verb
		}
		i := next + strings.Count(verb, "*")
		if next = i + 1; i >= len(args) || args[i] == nil {
			return verb
		}
		if flags, ok := strings.CutSuffix(verb, "T"); ok {
			args[i] = dynamicName(args[i])
			return flags + "s"
		}
		if strings.HasSuffix(verb, "p") {
			args[i] = unbox(args[i])
		}
		return verb
	}), args
}

// shownElements is how much of a long slice a cell's result shows.
const shownElements = 100

func abbreviate(value any) string {
	v := reflect.ValueOf(unbox(value))
	if v.Kind() != reflect.Slice || v.Len() <= shownElements {
		return fmt.Sprint(snapshots(value)...)
	}
	head := v.Slice(0, shownElements).Interface()
	if b, ok := value.(boxed); ok {
		head = b.contents().typ.box(head)
	}
	return fmt.Sprintf("%s … %d more]", strings.TrimSuffix(fmt.Sprint(snapshots(head)...), "]"), v.Len()-shownElements)
}
