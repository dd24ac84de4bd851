package x86

import (
	"encoding/binary"

	"warpbook/engine/internal/run/native/lir"
)

// The layouts are those of the Intel SDM, volume 2, chapter 2.

// An operand is what the ModRM and SIB bytes can name: a register, or memory at
// base + index*scale + disp.
type operand struct {
	memory      bool
	base, index uint8
	// scale is zero where there is no index.
	scale uint8
	disp  int32
}

func direct(r uint8) operand { return operand{base: r} }

func at(base uint8, disp int32) operand { return operand{memory: true, base: base, disp: disp} }

func (o operand) is(r uint8) bool { return !o.memory && o.base == r }

type position struct {
	section lir.Section
	offset  int
}

// A reference is a 32-bit distance to a label, from the end of those four bytes.
type reference struct {
	position
	label lir.Label
}

// assembler collects bytes in sections.
type assembler struct {
	code     []byte
	section  lir.Section
	sections [lir.NumSections][]byte
	labels   []position
	// references is by section, so that the last jump of each can be taken back.
	references [lir.NumSections][]reference
	// These are where each section's last jump and last branch end, unless a label follows.
	jumpEnd, branchEnd [lir.NumSections]int
}

// Use directs what follows to a section.
func (a *assembler) Use(s lir.Section) {
	a.sections[a.section] = a.code
	a.section, a.code = s, a.sections[s]
}

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *assembler) int32(n int64) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

const jumpBytes = 5

// bind puts a label here. A jump just before is dropped if it leads here, and
// so is one that a branch to here skips, which then takes its place.
func (a *assembler) bind(l lir.Label) {
	if references := a.references[a.section]; len(references) > 0 && a.jumpEnd[a.section] == len(a.code) {
		last, start := len(references)-1, len(a.code)-jumpBytes
		skipped := last > 0 && a.branchEnd[a.section] == start && references[last-1].label == l
		if skipped {
			a.code[start-5] ^= 1
			references[last-1].label = references[last].label
		}
		if skipped || references[last].label == l {
			a.code, a.references[a.section] = a.code[:start], references[:last]
		}
	}
	a.branchEnd[a.section] = -1
	a.jumpEnd[a.section] = -1
	for int(l) >= len(a.labels) {
		a.labels = append(a.labels, position{})
	}
	a.labels[l] = position{a.section, len(a.code)}
}

// refer ends an instruction with the distance to a label.
func (a *assembler) refer(l lir.Label, opcode ...byte) {
	a.bytes(opcode...)
	a.int32(0)
	a.references[a.section] = append(a.references[a.section], reference{position{a.section, len(a.code)}, l})
}

func (a *assembler) jump(l lir.Label) {
	a.refer(l, 0xe9)
	a.jumpEnd[a.section] = len(a.code)
}

func (a *assembler) branch(condition byte, l lir.Label) {
	a.refer(l, 0x0f, 0x80|condition)
	a.branchEnd[a.section] = len(a.code)
}

// Link returns the whole code, and a function that gives each label's offset in it.
func (a *assembler) Link() (code []byte, offsetOf func(lir.Label) int) {
	a.Use(lir.Hot)
	var starts [lir.NumSections]int
	for s, section := range a.sections {
		starts[s] = len(code)
		code = append(code, section...)
	}
	labels := a.labels
	offsetOf = func(l lir.Label) int { return starts[labels[l].section] + labels[l].offset }
	for s, references := range a.references {
		for _, r := range references {
			end := starts[s] + r.offset
			binary.LittleEndian.PutUint32(code[end-4:], uint32(offsetOf(r.label)-end))
		}
	}
	return code, offsetOf
}

func fits8(n int64) bool { return n == int64(int8(n)) }

func fits32(n int64) bool { return n == int64(int32(n)) }

// modRM encodes two operands. A short displacement counts in units, or is ruled
// out if unit is zero.
func (a *assembler) modRM(reg uint8, o operand, unit int32) {
	const viaSIB, noIndex, needsDisp = 4, 4, 5
	head := reg & 7 << 3
	if !o.memory {
		a.bytes(0xc0 | head | o.base&7)
		return
	}
	short := unit != 0 && o.disp%unit == 0 && fits8(int64(o.disp/unit))
	none := o.disp == 0 && o.base&7 != needsDisp
	switch {
	case none:
	case short:
		head |= 0x40
	default:
		head |= 0x80
	}
	switch {
	case o.scale != 0:
		a.bytes(head|viaSIB, [...]byte{1: 0x00, 2: 0x40, 4: 0x80, 8: 0xc0}[o.scale]|o.index&7<<3|o.base&7)
	case o.base&7 == viaSIB:
		a.bytes(head|viaSIB, noIndex<<3|o.base&7)
	default:
		a.bytes(head | o.base&7)
	}
	switch {
	case none:
	case short:
		a.bytes(byte(o.disp / unit))
	default:
		a.int32(int64(o.disp))
	}
}

// extension returns the bits R, X and B, which hold the fourth bit of each register.
func extension(reg uint8, o operand) byte { return reg>>3&1<<2 | o.index>>3&1<<1 | o.base>>3&1 }

// legacy encodes an instruction on general registers of a size in bytes. An
// opcode above 0xff has two bytes.
func (a *assembler) legacy(size uint8, opcode uint16, reg uint8, o operand) {
	rex := 0x40 | extension(reg, o)
	switch size {
	case 2:
		a.bytes(0x66)
	case 8:
		rex |= 8
	}
	if rex != 0x40 || size == 1 {
		a.bytes(rex)
	}
	if opcode > 0xff {
		a.bytes(byte(opcode >> 8))
	}
	a.bytes(byte(opcode))
	a.modRM(reg, o, 1)
}

// form is an opcode with its VEX fields.
type form struct {
	prefix, table, opcode byte
	wide                  bool
}

// The implied prefixes and opcode tables.
const (
	bare, p66, pF3, pF2 = 0, 1, 2, 3
	t0F, t0F38, t0F3A   = 1, 2, 3
)

func (f form) widened(wide bool) form {
	f.wide = wide
	return f
}

// length is the size of a vector operation, as the L bits give it.
type length byte

const (
	xmm length = iota
	ymm
	zmm
)

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// vex encodes an instruction with up to three operands. Where there is no second, it is zero.
func (a *assembler) vex(f form, l length, reg, second uint8, o operand) {
	rxb, tail := extension(reg, o)^7, ^second&15<<3|byte(l)<<2|f.prefix
	if rxb&3 == 3 && f.table == t0F && !f.wide {
		a.bytes(0xc5, rxb>>2<<7|tail, f.opcode)
	} else {
		a.bytes(0xc4, rxb<<5|f.table, bit(f.wide)<<7|tail, f.opcode)
	}
	a.modRM(reg, o, 1)
}

// wholeVector is the unit of a short displacement where an operand of 64 bytes is in memory.
const wholeVector = 64

// evex is vex for AVX-512. The unit is that of modRM.
func (a *assembler) evex(f form, l length, reg, second uint8, o operand, unit int32) {
	a.masked(f, l, reg, second, o, unit, 0)
}

// masked is evex for the lanes of a mask register.
func (a *assembler) masked(f form, l length, reg, second uint8, o operand, unit int32, mask byte) {
	rxb := extension(reg, o)
	if !o.memory {
		rxb |= o.base >> 4 << 1
	}
	a.bytes(0x62, (rxb<<1|reg>>4)<<4^0xf0|f.table, bit(f.wide)<<7|^second&15<<3|4|f.prefix, byte(l)<<5|^second>>4&1<<3|mask, f.opcode)
	a.modRM(reg, o, unit)
}
