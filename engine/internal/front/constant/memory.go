package constant

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"

	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

const (
	addressSize = 8
	// bytesPerStep is how much memory may be moved for the price of one step.
	bytesPerStep = 64
)

// value is a number, or the address that is bits bytes into base.
type value struct {
	bits uint64
	base *object
}

func (v value) plus(offset int64) value { return value{v.bits + uint64(offset), v.base} }

type place struct {
	value
	t *types.Type
	// field is set for a bit-field, whose address is that of its unit.
	field *types.Field
}

func (p place) part(offset int64, t *types.Type, field *types.Field) place {
	if field != nil && field.Bits == 0 {
		field = nil
	}
	return place{p.plus(offset), t, field}
}

type state uint8

const (
	unknown state = iota // only its address may be used
	readOnly
	writable
	ended
)

// object is a variable, a temporary or a function.
type object struct {
	variable *tree.Var
	function *tree.Func
	size     int64
	state    state
	// bytes may be shorter than the object: the rest is zero.
	bytes []byte
	// bases says, by offset, which words are addresses, and in which objects.
	bases map[int64]*object
}

func (o *object) name() string {
	if o.variable == nil || o.variable.Name == "" {
		return "the object"
	}
	return "'" + o.variable.Name + "'"
}

type binding struct {
	variable *tree.Var
	address  value
	depth    int
}

func (r *run) bind(v *tree.Var, address value) {
	if r.variables == nil {
		r.variables = map[*tree.Var]binding{}
	}
	if old, ok := r.variables[v]; !ok || old.depth != len(r.calls) {
		old.variable = v
		r.shadowed = append(r.shadowed, old)
	}
	r.variables[v] = binding{v, address, len(r.calls)}
}

// unbind ends the variables that were bound since shadowed had the length mark.
func (r *run) unbind(mark int) {
	for _, old := range r.shadowed[mark:] {
		if o := r.variables[old.variable].address.base; o.variable == old.variable {
			o.state = ended
		}
		if r.variables[old.variable] = old; old.address.base == nil {
			delete(r.variables, old.variable)
		}
	}
	r.shadowed = r.shadowed[:mark]
}

func newObject(v *tree.Var, t *types.Type) place {
	return place{value: value{base: &object{variable: v, size: t.Size(), state: writable}}, t: t}
}

// declare starts the life of an automatic variable.
func (r *run) declare(v *tree.Var) place {
	p := newObject(v, v.Type)
	r.bind(v, p.value)
	return p
}

func (r *run) addressOf(v *tree.Var) value {
	if b, ok := r.variables[v]; ok {
		return b.address
	}
	return value{base: r.static(v)}
}

// static returns an object whose life began outside the evaluation.
func (r *run) static(v *tree.Var) *object {
	if r.statics == nil {
		r.statics = map[*tree.Var]*object{}
	}
	if r.statics[v] == nil {
		r.statics[v] = &object{variable: v, size: v.Type.Size()}
	}
	return r.statics[v]
}

func (r *run) function(fn *tree.Func) *object {
	if r.functions == nil {
		r.functions = map[*tree.Func]*object{}
	}
	if r.functions[fn] == nil {
		r.functions[fn] = &object{function: fn}
	}
	return r.functions[fn]
}

// fetch gives an unknown object its content, if that is a constant.
func (r *run) fetch(o *object) {
	data := r.Value(o.variable)
	if data == nil {
		r.fail("the value of %s is not known until the program runs", o.name()).Unknown = o.variable
		panic(r.failure)
	}
	o.state, o.bytes = readOnly, data.Bytes
	if len(data.Relocs) > 0 {
		o.bytes, o.bases = bytes.Clone(o.bytes), map[int64]*object{}
	}
	for _, reloc := range data.Relocs {
		r.setWord(o, reloc.Offset, addressSize, uint64(reloc.Addend))
		if reloc.Func != nil {
			o.bases[reloc.Offset] = r.function(reloc.Func)
		} else {
			o.bases[reloc.Offset] = r.static(reloc.Var)
		}
	}
}

// access checks that size bytes at p may be used as need says.
func (r *run) access(p place, size int64, need state) (o *object, offset int64) {
	o, offset = p.base, int64(p.bits)
	switch {
	case o == nil || o.function != nil:
		panic(r.fail("it follows a pointer that points at no object"))
	case p.t.Quals.Has(types.Volatile) && need == readOnly:
		panic(r.fail("%s is volatile", o.name()))
	case o.state == ended:
		panic(r.fail("it uses %s after the end of its life", o.name()))
	case need == writable && o.state != writable:
		panic(r.fail("it changes %s", o.name()))
	case o.state == unknown:
		r.fetch(o)
	}
	if offset < 0 || offset > o.size-size {
		panic(r.fail("it goes outside the bounds of %s", o.name()))
	}
	return o, offset
}

// word decodes size bytes at offset, of which any that are missing are zero.
func word(content []byte, offset, size int64) uint64 {
	var w [8]byte
	if offset < int64(len(content)) {
		copy(w[:min(size, addressSize)], content[offset:])
	}
	return binary.LittleEndian.Uint64(w[:])
}

func (r *run) setWord(o *object, offset, size int64, bits uint64) {
	if bits == 0 && offset >= int64(len(o.bytes)) {
		return
	}
	var w [8]byte
	binary.LittleEndian.PutUint64(w[:], bits)
	r.write(o, offset, w[:min(size, addressSize)])
}

func (r *run) write(o *object, offset int64, content []byte) {
	if missing := offset + int64(len(content)) - int64(len(o.bytes)); missing > 0 {
		if missing+int64(len(o.bytes)) > MaxObjectBytes {
			panic(r.exceed("%s holds more than %d MiB of constants", o.name(), MaxObjectBytes>>20))
		}
		r.spend(int(missing / bytesPerStep))
		o.bytes = append(o.bytes, make([]byte, missing)...)
	}
	copy(o.bytes[offset:], content)
}

func (o *object) setBase(offset int64, base *object) {
	if base == nil {
		delete(o.bases, offset)
		return
	}
	if o.bases == nil {
		o.bases = map[int64]*object{}
	}
	o.bases[offset] = base
}

// addressesIn returns the addresses among size bytes at offset, by their distance from offset.
func (r *run) addressesIn(o *object, offset, size int64) (found map[int64]*object) {
	if len(o.bases) == 0 {
		return nil
	}
	r.spend(int(size / addressSize))
	found = map[int64]*object{}
	for at := range size {
		if base := o.bases[offset+at]; base != nil {
			found[at] = base
		}
	}
	return found
}

func (p place) size() int64 {
	if p.field != nil {
		return p.field.UnitSize
	}
	return p.t.ValueSize()
}

func (r *run) load(p place) value {
	o, offset := r.access(p, p.size(), readOnly)
	bits := word(o.bytes, offset, p.size())
	if p.field != nil {
		return value{bits: Extend(bits>>p.field.BitOffset, p.field.Bits, p.t.IsSigned())}
	}
	return value{Normalize(bits, p.t), o.bases[offset]}
}

func (r *run) store(p place, v value) {
	o, offset := r.access(p, p.size(), writable)
	if f := p.field; f != nil {
		mask := (uint64(1)<<f.Bits - 1) << f.BitOffset
		v.bits = word(o.bytes, offset, p.size())&^mask | v.bits<<f.BitOffset&mask
	}
	r.setWord(o, offset, p.size(), v.bits)
	o.setBase(offset, v.base)
}

// present returns the part of size bytes at offset that o holds. The rest is zero.
func (o *object) present(offset, size int64) []byte {
	n := int64(len(o.bytes))
	return o.bytes[min(offset, n):min(offset+size, n)]
}

func (r *run) clear(p place, size int64) {
	if p.t.IsEmpty() {
		return
	}
	o, offset := r.access(p, size, writable)
	content := o.present(offset, size)
	r.spend(len(content) / bytesPerStep)
	clear(content)
	for at := range r.addressesIn(o, offset, size) {
		delete(o.bases, offset+at)
	}
}

// copy does not read an empty class, so one may be passed by value whether or not it is a constant.
func (r *run) copy(to, from place, size int64) {
	if to.t.IsEmpty() {
		return
	}
	source, start := r.access(from, size, readOnly)
	content, bases := bytes.Clone(source.present(start, size)), r.addressesIn(source, start, size)
	r.spend(len(content) / bytesPerStep)
	r.clear(to, size)
	if len(content) > 0 {
		r.write(to.base, int64(to.bits), content)
	}
	for at, base := range bases {
		to.base.setBase(int64(to.bits)+at, base)
	}
}

// exportValue refuses an address that is not fixed before the program runs.
func (r *run) exportValue(v value) Value {
	o := v.base
	switch {
	case o == nil:
		return Value{Bits: v.bits}
	case o.function != nil:
		return Value{Func: o.function}
	case o.variable == nil || o.variable.Storage == tree.Automatic || o.variable.Storage >= tree.Shared:
		panic(r.fail("the address of %s is not known until the program runs", o.name()))
	}
	return Value{Bits: v.bits, Var: o.variable}
}

func (r *run) export(o *object) *tree.Data {
	data := &tree.Data{}
	for _, offset := range slices.Sorted(maps.Keys(o.bases)) {
		v := r.exportValue(value{word(o.bytes, offset, addressSize), o.bases[offset]})
		data.Relocs = append(data.Relocs, tree.Reloc{Offset: offset, Addend: int64(v.Bits), Var: v.Var, Func: v.Func})
		clear(o.present(offset, addressSize))
	}
	data.Bytes = bytes.TrimRight(o.bytes, "\x00")
	return data
}
