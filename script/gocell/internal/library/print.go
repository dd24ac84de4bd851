package library

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"unicode/utf8"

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
			f := formatAdapter{given: given, operands: operands, counts: make([]float64, len(given))}
			text := f.adapt(c.args[last-1].String())
			c.args[last-1] = reflect.ValueOf(text)
			bytes = max(f.repeats, 1)*scale.TextBytes(f.width) + float64(len(text))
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

// A formatAdapter changes the verbs, and those of the operands, that do not ask a box to format itself.
type formatAdapter struct {
	given, operands []any
	// next is the operand that the next verb takes, and reordered says that one has been chosen by its index.
	next      int
	reordered bool
	// counts says how often each operand is printed, and repeats is the most. width is the most that an item is padded by.
	counts         []float64
	repeats, width float64
}

// maxWidth is the most that fmt pads by.
const maxWidth = 1e6

func (f *formatAdapter) adapt(format string) string {
	var text strings.Builder
	for {
		plain, rest, found := strings.Cut(format, "%")
		end := strings.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("-+# 0123456789.*[]", r) })
		if found && end < 0 {
			return text.String() + format
		}
		if text.WriteString(plain); !found {
			return text.String() + f.extras()
		}
		verb, size := utf8.DecodeRuneInString(rest[end:])
		f.readFlags(rest[:end])
		text.WriteString(format[len(plain) : len(plain)+1+end])
		text.WriteRune(f.verb(verb))
		format = rest[end+size:]
	}
}

// readFlags reads what stands between a percent sign and its verb.
func (f *formatAdapter) readFlags(flags string) {
	n := 0.0
	for _, c := range flags {
		switch {
		case '0' <= c && c <= '9':
			n = min(10*n+float64(c-'0'), maxWidth)
			f.width = max(f.width, n)
			continue
		case c == ']':
			f.next, f.reordered = max(int(n)-1, 0), true
		case c == '*' && f.next < len(f.given):
			f.operands[f.next] = box.Open(f.given[f.next])
			if v := reflect.ValueOf(f.operands[f.next]); v.CanInt() || v.CanUint() {
				f.width = max(f.width, min(math.Abs(v.Convert(reflect.TypeFor[float64]()).Float()), maxWidth))
			}
			f.next++
		}
		n = 0
	}
}

// verb takes an operand, and returns the verb to print it with.
func (f *formatAdapter) verb(verb rune) rune {
	i := f.next
	if verb == '%' || i >= len(f.given) {
		return verb
	}
	f.next++
	f.counts[i]++
	f.repeats = max(f.repeats, f.counts[i])
	_, isBox := box.Of(f.given[i])
	switch _, isError := f.given[i].(error); {
	case verb == 'w' && isError:
		f.operands[i] = f.given[i]
	case verb == 'T' && isBox:
		return box.TypeVerb
	case verb == 'p' && isBox:
		return box.AddressVerb
	}
	return verb
}

// extras spells fmt's complaint about the operands that are left over, in which it would name the box.
func (f *formatAdapter) extras() string {
	if f.next >= len(f.given) || f.reordered {
		return ""
	}
	var list []string
	for _, operand := range f.given[f.next:] {
		list = append(list, strings.TrimPrefix(strings.ReplaceAll(box.TypeName(operand), "%", "%%")+"=%v", "nil="))
	}
	return "%%!(EXTRA " + strings.Join(list, ", ") + ")"
}
