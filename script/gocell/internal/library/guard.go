package library

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/weigh"
)

// keepsBoxes lists the packages that are given boxes for an any, because they
// format it, only store it, or are replaced. All others get the value, to reflect on.
var keepsBoxes = []string{"container/heap", "container/list", "container/ring", "context", "errors", "fmt", "log", "reflect", "sync", "sync/atomic"}

// Unboxes reports whether a compiled function is to be given the values in boxes.
func (l *Library) Unboxes(fn *types.Func) bool {
	name := NameOf(fn)
	return strings.Contains(strings.ToLower(name.Member), "scan") || !slices.Contains(keepsBoxes, name.Path) &&
		!slices.ContainsFunc(l.options.Packages, func(p Package) bool {
			return p.Path == name.Path && (p.Displays[name.Member] != nil || slices.Contains(p.KeepsTypes, name.Member))
		})
}

// Function returns what cells call for a compiled function, or for a method with its receiver first.
func (l *Library) Function(fn *types.Func) (reflect.Value, error) {
	return l.guarded(NameOf(fn), l.Values[fn])
}

type methodKey struct {
	receiver reflect.Type
	name     string
}

// Method is Function for a method of what an interface holds.
func (l *Library) Method(receiver reflect.Type, member string) (reflect.Value, error) {
	key := methodKey{receiver, member}
	if known, ok := l.methods.Load(key); ok {
		return known.(reflect.Value), nil
	}
	method, _ := receiver.MethodByName(member)
	if receiver.Kind() == reflect.Pointer {
		receiver = receiver.Elem()
	}
	fn, err := l.guarded(Name{receiver.PkgPath(), receiver.Name(), member}, method.Func)
	if err == nil {
		l.methods.Store(key, fn)
	}
	return fn, err
}

func (l *Library) verdictOn(name Name, fn reflect.Type) verdict {
	switch v, ok := reviewed().of(name); {
	case name.Path == reflect.TypeFor[Library]().PkgPath() || !token.IsExported(name.Member): // See replace.go.
		return verdict{treatment: watched}
	case l.isOwn(name.Path) && fn.NumIn() == 1 && weigh.IsFlat(fn.In(0)) && fn.NumOut() == 1: // a conversion
		return verdict{treatment: harmless}
	case l.isOwn(name.Path):
		return verdict{treatment: uses}
	case ok:
		return v
	default:
		return verdict{treatment: refused, reason: "it is not known to be safe"}
	}
}

func (l *Library) guarded(name Name, fn reflect.Value) (reflect.Value, error) {
	v := l.verdictOn(name, fn.Type())
	if replacement, ok := l.replacements()[name.String()]; ok {
		fn = reflect.ValueOf(replacement)
	}
	var price func(*call) float64
	switch v.treatment {
	case refused:
		return fn, v.refusal(name)
	case harmless, replaced:
		return fn, nil
	case watched:
		price = (*call).inspectInterfaces
	case uses:
		price = func(c *call) float64 { return v.factor * c.weight(0).Bytes }
	case appends:
		price = func(c *call) float64 { return growth(c.args[0].Interface(), v.factor*c.weight(1).Bytes) }
	case prints:
		price = printPrice(name.Member)
	case priced:
		price = priceOf(name)
	default:
		panic(fmt.Sprintf("reviewed.txt has the verdict %q", v.treatment))
	}
	return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		c := &call{library: l, args: args}
		if v.treatment != appends {
			c.perByteRead = v.factor
		}
		c.watchStreams()
		l.current.Store(c)
		defer c.finish()
		l.machine.Reserve(price(c))
		return l.machine.Call(fn, c.args, c.usesMap)
	}), nil
}

// A call is one of a guarded function.
type call struct {
	library *Library
	args    []reflect.Value
	usesMap bool
	after   []func()
	// perByteRead is the memory that each byte it reads may take.
	perByteRead float64
	// readBytes counts what it has read, and paidBytes what it had when it last asked for memory.
	readBytes, paidBytes float64
}

func (c *call) finish() {
	c.library.current.CompareAndSwap(c, nil)
	for _, undo := range c.after {
		undo()
	}
}

// weight weighs the arguments from first on.
func (c *call) weight(first int) weigh.Weight {
	scale := c.library.machine.Scale()
	for _, arg := range c.args[first:] {
		scale.Add(arg)
	}
	c.usesMap = c.usesMap || scale.HasMap
	return scale.Weight
}

// inspectInterfaces panics if a compiled method of an argument would call itself without end.
func (c *call) inspectInterfaces() float64 {
	for _, arg := range c.args {
		if arg.Kind() == reflect.Interface && arg.NumMethod() > 0 {
			c.library.inspect(arg)
		}
	}
	return 0
}

func (l *Library) inspect(v reflect.Value) {
	if _, interpreted := box.Of(v.Interface()); !interpreted && !v.IsNil() && !weigh.IsFlat(v.Elem().Type()) { // A cell's methods poll.
		scale := l.machine.Scale()
		scale.Add(v)
	}
}

// ValueOf describes a value of a cell, to be shown.
func (l *Library) ValueOf(value any) Value {
	return Value{Data: box.Open(value), Text: box.Abbreviate(value, l.machine.Sprint)}
}
