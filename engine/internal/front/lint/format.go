package lint

import (
	"regexp"
	"strings"
	"sync"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// conversions matches each of a format, with its width and precision, its length and its letter.
var conversions = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%([-+ #'0-9.*$]*)([hljztL]*)(.)`) })

// formats warns of calls of printf, scanf and their kin whose values do not suit their format.
func (c *checker) formats() {
	each(c.fn.Body, func(call *tree.Call) {
		f := call.Func
		if f == nil || !f.Sig.Variadic || !f.Pos.InSystemHeader() || len(call.Args) < 2 {
			return
		}
		if address, ok := withoutConversions(call.Args[len(call.Args)-2]).(*tree.Addr); ok {
			if literal := variableOf(address.X); literal != nil && literal.Name == "" && literal.Data != nil {
				switch format := string(literal.Data.Bytes); {
				case strings.HasSuffix(f.Name.Ident, "printf"):
					c.printed(call, format, slotValues(call))
				case strings.HasSuffix(f.Name.Ident, "scanf"):
					c.scanned(format, slotValues(call))
				}
			}
		}
	})
}

// slotValues returns the promoted arguments that match the "..." of a call.
func slotValues(call *tree.Call) (values []tree.Expr) {
	if slots := tree.Slots(call.Args[len(call.Args)-1]); slots != nil {
		for _, part := range slots.Parts {
			values = append(values, part.Value)
		}
	}
	return values
}

func (c *checker) printed(call *tree.Call, format string, values []tree.Expr) {
	onDevice := call.Func.Op == "printf" && c.fn.Space&tree.Host == 0
	for _, match := range conversions().FindAllStringSubmatch(format, -1) {
		text, width, length, letter := match[0], match[1], match[2], match[3]
		integer, float := strings.ContainsAny(letter, "cdiouxX"), strings.ContainsAny(letter, "aAeEfFgG")
		switch stars := strings.Count(width, "*"); {
		case letter == "%":
			continue
		case strings.Contains(width, "$") || !integer && !float && letter != "s" && letter != "p":
			return
		case onDevice && strings.Contains(width, ".*"):
			c.warnings.Warnf(diag.Format, call.Pos, "a GPU takes no precision from an argument, and prints %s as it stands", text).Helpf("write the precision in the format")
			return
		case stars >= len(values):
			c.warnings.Warnf(diag.Format, call.Pos, "there is no argument left for %s", text)
			return
		default:
			values = values[stars:]
		}
		x, t := values[0], values[0].Type()
		// A kernel packs its arguments, so one of the wrong size moves all later ones.
		packed := onDevice && len(values) > 1
		switch values = values[1:]; {
		case integer && t.IsFloat():
			c.warnings.Warnf(diag.Format, x.Position(), "%s prints an integer, but this is a floating-point number", text).Helpf("use %%f or %%g, or cast the value")
		case float && !t.IsFloat():
			c.warnings.Warnf(diag.Format, x.Position(), "%s prints a float or a double, but this is neither", text).Helpf("cast the value, or use %%d for an int")
		case letter == "s" && t.Kind != types.Pointer:
			c.warnings.Warnf(diag.Format, x.Position(), "%s prints a string, but this is no pointer", text)
		case packed && integer && (length == "z" || !strings.HasPrefix(length, "l") && t.Size() == 8):
			c.warnings.Warnf(diag.Format, x.Position(), "on a GPU, %s takes only half of this 64-bit value, and later values print wrongly", text).Helpf("use %%lld or %%llu")
			return
		}
	}
}

// scanned checks the places that a call of scanf is to fill, as far as its conversions are of numbers.
func (c *checker) scanned(format string, places []tree.Expr) {
	for _, match := range conversions().FindAllStringSubmatch(format, -1) {
		text, width, length, letter := match[0], match[1], match[2], match[3]
		switch {
		case letter == "%" || strings.Contains(width, "*") && letter != "[":
			continue
		case len(places) == 0 || strings.Contains(width, "$") || !strings.ContainsAny(letter, "cdiouxXaAeEfFgGs"):
			return
		}
		x, t, float := places[0], withoutConversions(places[0]).Type(), strings.ContainsAny(letter, "aAeEfFgG")
		switch places = places[1:]; {
		case t.IsArithmetic():
			c.warnings.Warnf(diag.Format, x.Position(), "%s needs the address of a variable, but this is a number", text).Helpf("put & before the variable")
		case t.Kind != types.Pointer || !t.Elem.IsArithmetic() || letter == "s" || letter == "c":
		case float != t.Elem.IsFloat() || float && (length == "") != (t.Elem.Size() == 4):
			c.warnings.Warnf(diag.Format, x.Position(), "%s cannot read into a variable of type %v", text, t.Elem).Helpf("use %%d for an int, %%f for a float and %%lf for a double")
		}
	}
}
