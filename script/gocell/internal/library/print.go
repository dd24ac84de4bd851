package library

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"warpbook/script/gocell/internal/box"
)

// printPrice prices a function of fmt or log, and has it print boxes as the values in them.
// As in those packages, its name says whether it has a format.
func printPrice(member string) func(*call) float64 {
	return func(c *call) float64 {
		last := len(c.args) - 1
		given := c.args[last].Interface().([]any)
		scale := c.library.machine.Scale()
		operands := make([]any, len(given))
		for i, operand := range given {
			scale.Add(box.Variable(operand))
			operands[i] = box.Operand(operand)
		}
		c.usesMap = scale.HasMap
		bytes := scale.TextBytes(0)
		if strings.HasSuffix(member, "f") {
			f := adaptFormat(c.args[last-1].String(), given, operands)
			c.args[last-1] = reflect.ValueOf(f.text)
			bytes = f.repeats*scale.TextBytes(f.width) + float64(len(f.text))
		} else if !strings.HasSuffix(member, "ln") {
			c.library.machine.Reserve(bytes)
			for i, operand := range given { // Print puts no space beside a string.
				if b, ok := box.Of(operand); ok && reflect.TypeOf(b.Value).Kind() == reflect.String {
					operands[i] = fmt.Sprint(operand)
				}
			}
		}
		c.args[last] = reflect.ValueOf(operands)
		if strings.HasPrefix(member, "Append") {
			bytes += growth(c.args[0].Interface(), bytes)
		}
		return bytes
	}
}

// An adaptedFormat is one that prints as a cell's would in compiled Go.
type adaptedFormat struct {
	text string
	// width is the most that any verb pads an item by, and repeats the most times that an operand is printed.
	width, repeats float64
}

// maxWidth is the most that fmt pads by.
const maxWidth = 1e6

var (
	verbPattern = regexp.MustCompile(`%(?:[-+# 0-9.*]|\[\d+\])*[^-+# 0-9.*]`)
	// verbPart matches what chooses an operand within a verb, a width, and what takes an operand.
	verbPart = regexp.MustCompile(`\[\d+\]|\d+|[*]|[^%]$`)
)

// adaptFormat changes the verbs, and those of the operands, that do not ask a box to format itself.
func adaptFormat(text string, given, operands []any) adaptedFormat {
	f, next, counts := adaptedFormat{repeats: 1}, 0, make([]float64, len(given))
	reordered := false
	f.text = verbPattern.ReplaceAllStringFunc(text, func(verb string) string {
		for _, part := range verbPart.FindAllString(verb, -1) {
			if n, err := strconv.Atoi(strings.Trim(part, "[]")); err == nil && part[0] == '[' {
				next, reordered = max(n-1, 0), true
				continue
			} else if err == nil {
				f.width = max(f.width, min(float64(n), maxWidth))
				continue
			}
			i := next
			if next++; i >= len(given) {
				break
			}
			counts[i]++
			f.repeats = max(f.repeats, counts[i])
			_, isBox := box.Of(given[i])
			_, isError := given[i].(error)
			switch {
			case part == "*":
				operands[i] = box.Open(given[i])
				if v := reflect.ValueOf(operands[i]); v.CanInt() || v.CanUint() {
					f.width = max(f.width, min(math.Abs(v.Convert(reflect.TypeFor[float64]()).Float()), maxWidth))
				}
			case part == "w" && isError:
				operands[i] = given[i]
			case part == "T" && isBox:
				return strings.TrimSuffix(verb, part) + string(box.TypeVerb)
			case part == "p" && isBox:
				return strings.TrimSuffix(verb, part) + string(box.AddressVerb)
			}
		}
		return verb
	})
	if next < len(given) && !reordered && !strings.HasSuffix(strings.ReplaceAll(text, "%%", ""), "%") { // fmt would name the box.
		var extra []string
		for _, operand := range given[next:] {
			extra = append(extra, strings.TrimPrefix(strings.ReplaceAll(box.TypeName(operand), "%", "%%")+"=%v", "nil="))
		}
		f.text += "%%!(EXTRA " + strings.Join(extra, ", ") + ")"
	}
	return f
}
