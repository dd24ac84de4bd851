package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Operation is an opcode with all that qualifies it. Two equal Arithmetic
// operations give the same result from the same arguments.
type Operation struct {
	Op Op
	// Type is that of the result, or of each element of a vector load.
	Type     Type
	Flags    Flags
	Rounding Rounding
	Space    Space
	// Size is the bytes in an element of an access, and Count its elements:
	// 1, 2 or 4. Align is the known alignment in bytes, also of a copy or a fill.
	Size, Count, Align uint8
	Imm                int64
}

// Bytes returns how many bytes an access touches.
func (o Operation) Bytes() int64 { return int64(o.Size) * int64(o.Count) }

// Has reports whether o has any of the flags.
func (o Operation) Has(flags Flags) bool { return o.Flags&flags != 0 }

// Flags qualify an operation.
type Flags uint16

// The flags.
const (
	NoWrap   Flags = 1 << iota // signed overflow would be the program's error
	Signed                     // on a narrow load
	Unsigned                   // on an index
	Exact                      // never contracted into an FMA, nor made approximate
	Approx                     // a division or square root of the fast kind
	Flush                      // subnormal F32 operands and results are zero
	Volatile
	ReadOnly // a load of what nothing writes during the launch
	Bypass   // an access that skips L1
	Piece    // a load or store split from a copy, which may move unset bytes
	Spill    // a load or store added by the register allocator
	Handover // a load or store of a Handover variable, which the hardware makes as a move
	X86      // a NaN result is the one that x86-64 and glibc give
)

var flagNames = []string{
	"nowrap", "signed", "unsigned", "exact", "approx", "ftz",
	"volatile", "readonly", "bypass", "piece", "spill", "handover", "x86",
}

// Rounding is an IEEE 754 rounding direction.
type Rounding uint8

// The directions.
const (
	RoundNearest Rounding = iota
	RoundZero
	RoundDown
	RoundUp
)

var roundingNames = []string{"rn", "rz", "rm", "rp"}

func (r Rounding) String() string { return roundingNames[r] }

// String spells o without its type and numeric immediate, as ParseOperation reads it.
func (o Operation) String() string {
	parts := []string{o.Op.String()}
	if names := ops[o.Op].immediates; names != nil {
		parts = append(parts, names[o.Imm])
	}
	if o.Space != Generic {
		parts = append(parts, o.Space.String())
	}
	if o.Count > 1 {
		parts = append(parts, fmt.Sprint("v", o.Count))
	}
	if o.Size > 0 {
		parts = append(parts, fmt.Sprint("b", 8*int(o.Size)))
	}
	if int64(o.Align) != o.Bytes() {
		parts = append(parts, fmt.Sprint("align", o.Align))
	}
	if o.Rounding != RoundNearest {
		parts = append(parts, o.Rounding.String())
	}
	for bit, name := range flagNames {
		if o.Has(1 << bit) {
			parts = append(parts, name)
		}
	}
	return strings.Join(parts, ".")
}

// ParseOperation reads an opcode and its modifiers, such as "fadd.rz.exact",
// "shuffle.down" or "load.global.v4.b32". The caller sets Type.
func ParseOperation(text string) (Operation, error) {
	parts := strings.Split(text, ".")
	op := slices.IndexFunc(ops[:], func(info opInfo) bool { return info.name == parts[0] })
	if op < 0 {
		return Operation{}, fmt.Errorf("unknown operation %q", parts[0])
	}
	o := Operation{Op: Op(op)}
	for _, modifier := range parts[1:] {
		if !o.modify(modifier) {
			return Operation{}, fmt.Errorf("unknown modifier %q in %q", modifier, text)
		}
	}
	if o.Size > 0 {
		o.Count = max(o.Count, 1)
	}
	if o.Align == 0 && !strings.Contains(text, ".align") {
		o.Align = uint8(o.Bytes())
	}
	return o, nil
}

func (o *Operation) modify(modifier string) bool {
	if i := slices.Index(ops[o.Op].immediates, modifier); i >= 0 {
		o.Imm = int64(i)
	} else if i := slices.Index(spaceNames, modifier); i >= 0 {
		o.Space = Space(i)
	} else if i := slices.Index(roundingNames, modifier); i >= 0 {
		o.Rounding = Rounding(i)
	} else if i := slices.Index(flagNames, modifier); i >= 0 {
		o.Flags |= 1 << i
	} else if n, ok := numbered(modifier, "v"); ok {
		o.Count = n
	} else if n, ok := numbered(modifier, "b"); ok {
		o.Size = n / 8
	} else if n, ok := numbered(modifier, "align"); ok {
		o.Align = n
	} else {
		return false
	}
	return true
}

func numbered(modifier, prefix string) (uint8, bool) {
	digits, ok := strings.CutPrefix(modifier, prefix)
	n, err := strconv.ParseUint(digits, 10, 8)
	return uint8(n), ok && err == nil
}

// Scalar returns the access op of one naturally aligned element of size bytes.
func Scalar(op Op, result Type, size int64) Operation {
	return Operation{Op: op, Type: result, Size: uint8(size), Count: 1, Align: uint8(size)}
}
