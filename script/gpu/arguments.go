package gpu

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"warpbook/engine"
	"warpbook/engine/ctype"
	"warpbook/engine/profile"
)

// arguments converts Go values to the parameters of one launch.
type arguments struct {
	session     *Session
	kernel      *engine.Kernel
	values      [][]byte
	sharedBytes int
	pointers    []pointerArgument
}

// A pointerArgument is memory that the kernel is given.
type pointerArgument struct {
	name     string
	memory   *Memory
	writable bool
	// host is the slice that memory is a temporary copy of, if any.
	host *array
}

func describe(value any) string {
	if m := AsMemory(value); m != nil {
		return "a buffer of " + m.element.Name
	}
	v := reflect.ValueOf(value)
	switch {
	case !v.IsValid():
		return "nil"
	case isBuffer(v.Type()):
		return "a Buffer that was never allocated"
	case v.Kind() == reflect.Pointer && isBuffer(v.Type().Elem()):
		return "the address of a Buffer"
	}
	switch v.Kind() {
	case reflect.Struct:
		return fmt.Sprintf("a struct of %d fields", v.NumField())
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Pointer, reflect.Func, reflect.Chan:
		return "a " + v.Type().String()
	default:
		return fmt.Sprintf("the %T %#v", value, value)
	}
}

func (a *arguments) bind(args []any) {
	params := a.kernel.Params
	if !a.takesLocalPointer() {
		args = slices.DeleteFunc(slices.Clone(args), func(arg any) bool {
			bytes, ok := arg.(Shared)
			a.sharedBytes += int(bytes)
			return ok
		})
	}
	if len(args) != len(params) {
		declared, problem := parameters(a.kernel), "the last has no parameter"
		if len(args) < len(params) {
			problem = declared[len(args)] + " has none"
		}
		fail("%s(%s) takes %d arguments and was given %d, so %s", a.kernel.Name, strings.Join(declared, ", "), len(params), len(args), problem)
	}
	for i, p := range params {
		value, t := make([]byte, p.Type.Size), p.Type
		if p.Shared {
			t = &ctype.Type{Kind: ctype.Uint, Size: t.Size, Name: "a size in bytes"}
		}
		a.encode(value, t, args[i], cmp.Or(p.Name, fmt.Sprint("parameter ", i+1)))
		a.values = append(a.values, value)
	}
}

func (a *arguments) takesLocalPointer() bool {
	return slices.ContainsFunc(a.kernel.Params, func(p profile.Param) bool { return p.Shared })
}

func (a *arguments) refuse(name string, t *ctype.Type, value any, hint string) {
	fail("%s: %s is %s, and cannot take %s%s", a.kernel.Name, name, t.Name, describe(value), hint)
}

// encode writes value into dst as a t. The name is that of a parameter or a part of one.
func (a *arguments) encode(dst []byte, t *ctype.Type, value any, name string) {
	v := reflect.ValueOf(value)
	switch t.Kind {
	case ctype.Pointer:
		binary.LittleEndian.PutUint64(dst, a.pointer(t, value, name))
	case ctype.Struct, ctype.Array:
		members := t.Fields
		for i := range t.Len {
			members = append(members, ctype.Field{Offset: i * t.Elem.Size, Type: t.Elem})
		}
		if AsMemory(value) != nil || countParts(v) != len(members) {
			a.refuse(name, t, value, fmt.Sprintf("; it has %d members", len(members)))
		}
		parts := partsOf(v)
		for i, member := range members {
			path := name + "." + member.Name
			if t.Kind == ctype.Array {
				path = fmt.Sprintf("%s[%d]", name, i)
			}
			a.encode(dst[member.Offset:], member.Type, parts[i], path)
		}
	default:
		if !v.IsValid() || !encodeNumber(dst, t, v) {
			a.refuse(name, t, value, "")
		}
	}
}

func countParts(v reflect.Value) int {
	switch v.Kind() {
	case reflect.Array, reflect.Slice:
		return v.Len()
	case reflect.Struct:
		return v.NumField()
	default:
		return 0
	}
}

// partsOf lists the elements or fields of v, exported or not.
func partsOf(v reflect.Value) []any {
	var parts []any
	switch v.Kind() {
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, v.Index(i).Interface())
		}
	case reflect.Struct:
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		for _, field := range addressable.Fields() {
			parts = append(parts, reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Interface())
		}
	default:
	}
	return parts
}

// encodeNumber writes v as a t, unless that would do more than round a fraction.
func encodeNumber(dst []byte, t *ctype.Type, v reflect.Value) bool {
	from := layoutOf(v.Type())
	if from == nil {
		return false
	}
	one := reflect.Append(reflect.Zero(reflect.SliceOf(v.Type())), v)
	if t.Kind == ctype.Opaque {
		return from.Size == t.Size && copy(dst, bytesOf(one)) > 0
	}
	if from.Kind == ctype.Struct || from.Kind == ctype.Array || (from.Kind == ctype.Bool) != (t.Kind == ctype.Bool) {
		return false
	}
	return convertScalar(dst, scalar{0, t.Size, t.Kind}, bytesOf(one), scalar{0, from.Size, from.Kind})
}

func convertScalar(dst []byte, to scalar, src []byte, from scalar) bool {
	x := from.get(src)
	switch {
	case !to.isInteger():
		to.set(dst, x)
		return !math.IsInf(to.get(dst), 0) || math.IsInf(x, 0)
	case from.isInteger():
		to.setBits(dst, uint64(from.integer(src)))
	default:
		to.set(dst, x)
	}
	return to.get(dst) == x
}

// convertArray converts src into dst, and returns the first element that does not fit, or -1.
func convertArray(dst, src array) int {
	to, from := scalars(dst.element), scalars(src.element)
	for i := range int64(src.len()) {
		for n := range from {
			if !convertScalar(dst.data[i*dst.element.Size:], to[n], src.data[i*src.element.Size:], from[n]) {
				return int(i)
			}
		}
	}
	return -1
}

// accepts reports whether a pointer to t can point at elements stored as given.
func accepts(t, stored *ctype.Type) bool {
	return t.Kind == ctype.Opaque || t.Size == 1 && t.Kind != ctype.Bool || sameStorage(stored, t)
}

func (a *arguments) pointer(t *ctype.Type, value any, name string) uint64 {
	if value == nil {
		return 0
	}
	argument := pointerArgument{name: name, memory: AsMemory(value), writable: !t.Elem.Const}
	if argument.memory == nil {
		argument.memory, argument.host = a.upload(t, value, name)
	}
	m := argument.memory
	a.pointers = append(a.pointers, argument)
	if m.session != a.session {
		a.refuse(name, t, value, " that belongs to another session")
	}
	if !accepts(t.Elem, m.element) {
		hint := fmt.Sprintf(": its elements take %d bytes, and the kernel's %d", m.element.Size, t.Elem.Size)
		if m.element.Size == t.Elem.Size {
			hint = ": the elements are of one size, but hold other kinds of number"
		}
		a.refuse(name, t, value, hint)
	}
	a.session.mu.Lock()
	defer a.session.mu.Unlock()
	m.buffer.Name = cmp.Or(m.name, name)
	return m.buffer.Address() + uint64(m.offset)
}

// upload copies a slice, a string or what a pointer points to, to the device.
func (a *arguments) upload(t *ctype.Type, value any, name string) (*Memory, *array) {
	elements := value
	if text, ok := value.(string); ok && t.Elem.Size == 1 {
		elements = []byte(text + "\x00")
	} else if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && !v.IsNil() {
		if v.Elem().Kind() == reflect.Array {
			elements = v.Elem().Slice(0, v.Elem().Len()).Interface()
		} else {
			elements = reflect.SliceAt(v.Type().Elem(), v.UnsafePointer(), 1).Interface()
		}
	}
	host, ok := arrayOf(elements)
	if !ok || reflect.TypeOf(elements).Kind() != reflect.Slice || host.element.Size == 0 {
		a.refuse(name, t, value, "; give it a buffer or a slice")
	}
	if earlier := a.sameSlice(t, host, name); earlier != nil {
		return earlier.memory, earlier.host
	}
	device := host
	if t.Elem.Kind != ctype.Opaque && !sameStorage(host.element, t.Elem) {
		if len(scalars(host.element)) != len(scalars(t.Elem)) {
			a.refuse(name, t, value, ": their elements have different shapes")
		}
		a.session.admit(host.len() * int(t.Elem.Size))
		device = array{t.Elem, make([]byte, int64(host.len())*t.Elem.Size)}
		if i := convertArray(device, host); i >= 0 {
			a.refuse(name, t, value, fmt.Sprintf(": its element [%d] does not fit", i))
		}
	}
	buffer := must(a.session.machine.Alloc(int64(len(device.data))))
	check(buffer.Write(0, device.data))
	return &Memory{session: a.session, buffer: buffer, length: host.len(), element: device.element}, &host
}

// sameSlice returns the earlier argument that is the same slice, so that the kernel sees
// one memory through both. Slices that only overlap cannot both be copied back.
func (a *arguments) sameSlice(t *ctype.Type, host array, name string) *pointerArgument {
	for i, p := range a.pointers {
		switch {
		case p.host == nil || !host.overlaps(*p.host) || !p.writable && t.Elem.Const:
		case len(host.data) == len(p.host.data) && &host.data[0] == &p.host.data[0] && accepts(t.Elem, p.memory.element):
			return &a.pointers[i]
		default:
			fail("%s: the slices for %s and %s overlap, and each would get its own copy; upload them as one buffer, and pass its Slices", a.kernel.Name, p.name, name)
		}
	}
	return nil
}

// saveSlices returns a function that undoes a later copyBack.
func (a *arguments) saveSlices() (restore func()) {
	var saved [][2][]byte
	for _, p := range a.pointers {
		if p.host != nil && p.writable {
			a.session.admit(len(p.host.data))
			saved = append(saved, [2][]byte{p.host.data, slices.Clone(p.host.data)})
		}
	}
	return func() {
		for _, pair := range saved {
			copy(pair[0], pair[1])
		}
	}
}

// copyBack updates the slices that the kernel could write.
func (a *arguments) copyBack() {
	for _, p := range a.pointers {
		switch {
		case p.host == nil || !p.writable:
		case p.memory.element == p.host.element:
			check(p.memory.buffer.Read(0, p.host.data))
			p.memory.warnIfUnset()
		default:
			if i := convertArray(*p.host, p.memory.contents()); i >= 0 {
				fail("%s: the result in %s[%d] does not fit the slice's %s", a.kernel.Name, p.name, i, p.host.element.Name)
			}
		}
	}
}

func (a *arguments) release() {
	for i, p := range a.pointers {
		if p.host != nil && !slices.ContainsFunc(a.pointers[:i], func(q pointerArgument) bool { return q.host == p.host }) {
			p.memory.Free()
		}
	}
}

// An output is the contents of memory that a kernel could write.
type output struct {
	name string
	array
}

func (a *arguments) outputs() []output {
	var list []output
	for _, p := range a.pointers {
		if p.writable {
			list = append(list, output{p.name, p.memory.contents()})
		}
	}
	return list
}

// disagreements describes how two launches' outputs differ, where they are of one shape.
func disagreements(got, want []output, tolerance float64) []string {
	var list []string
	for i := range min(len(got), len(want)) {
		if g, w := got[i], want[i]; g.len() == w.len() && len(scalars(g.element)) == len(scalars(w.element)) {
			if d := difference(g.array, w.array, tolerance); d.Count > 0 {
				list = append(list, fmt.Sprintf("%s: %s", g.name, d))
			}
		}
	}
	return list
}
