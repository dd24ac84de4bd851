package syntax

import (
	"hash/fnv"
	"reflect"
	"slices"
	"strconv"

	"warpbook/engine/source"
)

// This file walks the tree by reflection, so that a new kind of node needs nothing here.

// Inspect calls visit on n and, wherever visit returns true, on the nodes inside. It does not enter a Body.
func Inspect(n Node, visit func(Node) bool) {
	walk(reflect.ValueOf(n), func(v reflect.Value) bool {
		if v.Kind() != reflect.Struct || !v.CanAddr() {
			return true
		}
		n, ok := v.Addr().Interface().(Node)
		return !ok || visit(n)
	})
}

func walk(v reflect.Value, visit func(reflect.Value) bool) {
	switch v.Kind() {
	case reflect.Invalid:
	case reflect.Pointer, reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		if t := v.Type(); t != reflect.TypeFor[At]() && t != reflect.TypeFor[source.Pos]() && visit(v) && t != reflect.TypeFor[Body]() {
			for i := range v.NumField() {
				walk(v.Field(i), visit)
			}
		}
	default:
		visit(v)
	}
}

// Fingerprint is equal for pieces of syntax that are written alike, once respell has been applied to their words.
func Fingerprint(n Node, respell func(word string) string) uint64 {
	var text []byte
	walk(reflect.ValueOf(n), func(v reflect.Value) bool {
		switch text = append(text, ' '); {
		case v.Kind() == reflect.String:
			text = append(text, respell(v.String())...)
		case v.Kind() == reflect.Struct:
			text = append(text, v.Type().Name()...)
		case v.Kind() == reflect.Bool:
			text = strconv.AppendBool(text, v.Bool())
		case v.CanInt():
			text = strconv.AppendInt(text, v.Int(), 10)
		case v.CanUint():
			text = strconv.AppendUint(text, v.Uint(), 10)
		}
		return true
	})
	h := fnv.New64a()
	h.Write(text)
	return h.Sum64()
}

// Mentions are the unqualified names in a piece of syntax, and those of them that no "..." inside it expands.
type Mentions struct{ All, Unexpanded []string }

// Mentioned gathers the names in n, with "this" among them.
func Mentioned(n Node) *Mentions {
	m := &Mentions{}
	m.gather(n, false)
	return m
}

func (m *Mentions) add(ident string, expanded bool) {
	if !slices.Contains(m.All, ident) {
		m.All = append(m.All, ident)
	}
	if !expanded && !slices.Contains(m.Unexpanded, ident) {
		m.Unexpanded = append(m.Unexpanded, ident)
	}
}

func (m *Mentions) gather(root Node, expanded bool) {
	Inspect(root, func(n Node) bool {
		if expands(n) && !expanded {
			m.gather(n, true)
			return false
		}
		switch n := n.(type) {
		case *Name:
			if len(n.Qualifier) > 0 {
				m.add(n.Qualifier[0].Ident, expanded)
			} else {
				m.add(n.Ident, expanded)
			}
		case *Member:
			m.gather(n.X, expanded)
			m.gather(&n.Name.Segment, expanded)
			return false
		case *This:
			m.add("this", expanded)
		case *Capture:
			m.add(n.Name, expanded)
		}
		return true
	})
}

func expands(n Node) bool {
	switch n := n.(type) {
	case *Expansion, *Fold:
		return true
	case *TemplateArg:
		return n.Pack
	case *Param:
		return n.Pack
	case *Capture:
		return n.Pack
	}
	return false
}
