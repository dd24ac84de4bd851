package box

import (
	"fmt"
	"reflect"
	"strings"
)

// shownElements is about how much of a long slice a cell's result shows.
const shownElements = 100

// Abbreviate returns value as sprint gives it, without the end of each long slice or array.
func Abbreviate(value any, sprint func(any) string) string {
	if value == nil {
		return sprint(nil)
	}
	b, _ := Of(value)
	return abbreviate(b.Type, reflect.ValueOf(Open(value)), shownElements, sprint)
}

func abbreviate(t *Type, v reflect.Value, limit int, sprint func(any) string) string {
	isList := func(t reflect.Type) bool {
		return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.NumMethod() == 0
	}
	if !isList(v.Type()) || t != nil && len(*t.Methods.Load()) > 0 && v.Len() <= limit {
		if t != nil {
			return sprint(t.New(v.Interface()))
		}
		return sprint(v.Interface())
	}
	if t != nil {
		t = t.Parts[0]
	}
	if isList(v.Type().Elem()) {
		limit = min(limit, shownElements/5)
	}
	var items []string
	for i := range min(v.Len(), limit) {
		items = append(items, abbreviate(t, v.Index(i), limit, sprint))
	}
	if v.Len() > limit {
		items = append(items, fmt.Sprintf("… %d more", v.Len()-limit))
	}
	return "[" + strings.Join(items, " ") + "]"
}
