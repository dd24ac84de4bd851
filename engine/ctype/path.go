package ctype

import "fmt"

// Path spells the way from a variable of type t to the scalar at offset, such
// as "[2].x". An offset outside an array gives the index that would reach it.
func (t *Type) Path(offset int64) string {
	switch {
	case t == nil:
	case t.Kind == Array && t.Elem.Size > 0:
		index := offset / t.Elem.Size
		if offset%t.Elem.Size < 0 {
			index--
		}
		return fmt.Sprintf("[%d]", index) + t.Elem.Path(offset-index*t.Elem.Size)
	case t.Kind == Struct:
		for _, field := range t.Fields {
			if inside := offset - field.Offset; inside >= 0 && inside < field.Type.Size {
				return "." + field.Name + field.Type.Path(inside)
			}
		}
	}
	return ""
}
