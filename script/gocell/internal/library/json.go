package library

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/weigh"
)

const (
	// maxIndent bounds an Encoder's indentation, which cannot be seen when it encodes.
	maxIndent = 8
	// decodedBytes is about the most that a byte of JSON becomes in maps and interfaces.
	decodedBytes = 24
)

func jsonPrice(member string) func(*call) float64 {
	encoding := func(c *call, i int, prefix, indent float64) float64 {
		scale := c.library.machine.Scale()
		scale.JSON = true
		scale.Add(c.args[i])
		c.usesMap = scale.HasMap
		return scale.TextBytes(prefix) + 2*indent*scale.Levels
	}
	switch member {
	case "Marshal":
		return func(c *call) float64 { return encoding(c, 0, 0, 0) }
	case "MarshalIndent":
		return func(c *call) float64 { return encoding(c, 0, c.length(1), c.length(2)) }
	case "Encode":
		return func(c *call) float64 { return encoding(c, 1, maxIndent, maxIndent) }
	case "SetIndent":
		return func(c *call) float64 {
			if max(c.length(1), c.length(2)) > maxIndent {
				panic(errors.New("in a cell, an Encoder's prefix and indent may have 8 bytes each; MarshalIndent has no limit"))
			}
			return 0
		}
	case "Indent":
		return func(c *call) float64 {
			lines, levels := outline(c.args[1].Bytes())
			return growth(c.args[0].Interface(), 3*(c.length(1)+lines*c.length(2)+levels*c.length(3)))
		}
	case "Unmarshal":
		return func(c *call) float64 {
			c.usesMap = true
			c.openTargets(c.args[1], 0)
			lines, _ := outline(c.args[0].Bytes())
			return 2*c.length(0) + lines*elementBytes(reflect.TypeOf(c.args[1].Interface()), map[reflect.Type]bool{})
		}
	case "Decode": // An element takes at least two bytes of text.
		return func(c *call) float64 {
			c.openTargets(c.args[1], 0)
			c.usesMap, c.perByteRead = true, 3+elementBytes(reflect.TypeOf(c.args[1].Interface()), map[reflect.Type]bool{})/2
			return c.perByteRead * float64(argument[*json.Decoder](c, 0).Buffered().(*bytes.Reader).Len())
		}
	default:
		return nil
	}
}

// outline returns about how many lines JSON text has when it is indented, and the sum of their levels.
func outline(text []byte) (lines, levels float64) {
	depth := 0.0
	for _, c := range text {
		switch c {
		case '[', '{':
			depth = min(depth+1, weigh.MaxDepth)
		case ']', '}':
			depth = max(depth-1, 0)
		case ',':
		default:
			continue
		}
		lines, levels = lines+1, levels+depth
	}
	return lines, levels
}

// elementBytes returns the most that decoding one more element into a t may allocate.
func elementBytes(t reflect.Type, seen map[reflect.Type]bool) (most float64) {
	if t == nil || seen[t] {
		return 0
	}
	outermost := len(seen) == 0
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				most = max(most, elementBytes(field.Type, seen))
			}
		}
	case reflect.Array:
		most = elementBytes(t.Elem(), seen)
	case reflect.Map, reflect.Pointer, reflect.Slice:
		if most = elementBytes(t.Elem(), seen); !outermost {
			most = max(most, 3*float64(t.Elem().Size())) // A slice grows by copying.
		}
	case reflect.Interface:
		most = 2 * decodedBytes
	default:
	}
	return most
}

// openTargets lets the decoder see the pointers that interfaces under v hold, since it
// fills what they point to. Each is put back in its box after the call.
func (c *call) openTargets(v reflect.Value, depth int) {
	const maxDepth = 8 // Such a target is made by hand.
	if depth > maxDepth {
		return
	}
	c.library.machine.Check()
	switch v.Kind() {
	case reflect.Interface:
		if b, ok := box.Of(v.Interface()); ok && v.CanSet() && v.NumMethod() == 0 && reflect.TypeOf(b.Value).Kind() == reflect.Pointer {
			v.Set(reflect.ValueOf(b.Value))
			c.after = append(c.after, func() {
				if v.Elem().IsValid() && v.Elem().Equal(reflect.ValueOf(b.Value)) {
					v.Set(reflect.ValueOf(b.Type.New(b.Value)))
				}
			})
		}
		c.openTargets(v.Elem(), depth+1)
	case reflect.Pointer:
		c.openTargets(v.Elem(), depth+1)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				c.openTargets(value, depth+1)
			}
		}
	case reflect.Array, reflect.Slice:
		for i := 0; v.Type().Elem().Kind() == reflect.Interface && i < v.Len(); i++ {
			c.openTargets(v.Index(i), depth+1)
		}
	default:
	}
}
