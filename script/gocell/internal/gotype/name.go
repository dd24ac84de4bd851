package gotype

import (
	"go/types"
	"strconv"
	"strings"
)

// Name names t as %T does.
func Name(t types.Type) string {
	braced := func(word string, members []string) string {
		return strings.Replace(word+" { "+strings.Join(members, "; ")+" }", "{  }", "{}", 1)
	}
	var inner []string
	for _, part := range Parts(t) {
		inner = append(inner, Name(part))
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		name, _, _ := strings.Cut(types.TypeString(t, (*types.Package).Name), "[")
		if len(inner) > 0 {
			name += "[" + strings.Join(inner, ",") + "]"
		}
		return name
	case *types.Map:
		return "map[" + inner[0] + "]" + inner[1]
	case *types.Struct:
		for i := range inner {
			if !t.Field(i).Embedded() {
				inner[i] = t.Field(i).Name() + " " + inner[i]
			}
			if t.Tag(i) != "" {
				inner[i] += " " + strconv.Quote(t.Tag(i))
			}
		}
		return braced("struct", inner)
	case *types.Interface:
		for i := range inner {
			inner[i] = t.Method(i).Name() + strings.TrimPrefix(inner[i], "func")
		}
		return braced("interface", inner)
	case *types.Signature:
		params, results := inner[:t.Params().Len()], inner[t.Params().Len():]
		if last := len(params) - 1; t.Variadic() {
			params[last] = "..." + strings.TrimPrefix(params[last], "[]")
		}
		if len(results) == 1 {
			return "func" + SignatureText(params, nil) + " " + results[0]
		}
		return "func" + SignatureText(params, results)
	default: // a prefix and an element
		return strings.TrimSuffix(types.TypeString(t, nil), types.TypeString(Element(t), nil)) + inner[0]
	}
}

// SignatureText spells a function type without its keyword.
func SignatureText(params, results []string) string {
	text := "(" + strings.Join(params, ", ") + ")"
	if len(results) > 0 {
		text += " (" + strings.Join(results, ", ") + ")"
	}
	return text
}
