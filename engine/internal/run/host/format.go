package host

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"warpbook/engine/internal/run/cformat"
)

// A variadic function takes a va_list, so each is its own v-form.
var formatFunctions = map[string]function{
	"printf": f2((*process).printf), "vprintf": f2((*process).printf),
	"fprintf": f3((*process).fprintf), "vfprintf": f3((*process).fprintf),
	"sprintf": f3((*process).sprintf), "vsprintf": f3((*process).sprintf),
	"snprintf": f4((*process).snprintf), "vsnprintf": f4((*process).snprintf),
	"scanf": f2((*process).scanf), "fscanf": f3((*process).fscanf), "sscanf": f3((*process).sscanf),
	"vfscanf": f3((*process).fscanf), "vsscanf": f3((*process).sscanf),
	"__stream_put_text":    f3((*process).putText),
	"__stream_put_integer": f4((*process).putInteger),
	"__stream_put_real":    f2((*process).putReal),
}

// slots walks the variable arguments of a call.
type slots struct {
	p  *process
	at address
}

func (s *slots) Next() uint64 {
	s.at += 8
	return s.p.load(s.at-8, 8)
}

func (s *slots) String(at uint64, limit int) string { return s.p.stringUpTo(at, limit) }

func (s *slots) Assign(data []byte) { s.p.write(s.Next(), data) }

func (p *process) format(format, args address) []byte {
	return cformat.Append(nil, p.string(format), &slots{p, args})
}

func (p *process) printf(format, args address) int32 { return p.fprintf(stdout, format, args) }

func (p *process) fprintf(h handle, format, args address) int32 {
	text := p.format(format, args)
	return p.put(h, text, int32(len(text)))
}

func (p *process) sprintf(out, format, args address) int32 {
	return p.snprintf(out, math.MaxUint64, format, args)
}

func (p *process) snprintf(out address, size uint64, format, args address) int32 {
	text := p.format(format, args)
	if size > 0 {
		p.write(out, append(text[:min(uint64(len(text)), size-1)], 0))
	}
	return int32(len(text))
}

func (p *process) scanf(format, args address) int32 { return p.fscanf(stdin, format, args) }

func (p *process) fscanf(h handle, format, args address) int32 {
	return int32(cformat.Scan(p.file(h), p.string(format), (&slots{p, args}).Assign))
}

func (p *process) sscanf(text, format, args address) int32 {
	return int32(cformat.Scan(&textInput{p, text}, p.string(format), (&slots{p, args}).Assign))
}

// The format flags of std::ios.
const (
	iosFixed      = 0x4
	iosHex        = 0x8
	iosInternal   = 0x10
	iosLeft       = 0x20
	iosOct        = 0x40
	iosScientific = 0x100
	iosShowBase   = 0x200
	iosShowPoint  = 0x400
	iosShowPos    = 0x800
	iosUppercase  = 0x4000
)

const maxFieldWidth = 1 << 24

// field is a std::__stream_format.
type field struct {
	file             handle
	width, precision int64
	flags            uint64
	padding          byte
}

func (p *process) field(at address) field {
	return field{handle(p.load(at, 8)), int64(p.load(at+8, 8)), int64(p.load(at+16, 8)), p.load(at+24, 4), byte(p.load(at+28, 1))}
}

func (f field) has(flags uint64) bool { return f.flags&flags == flags }

// conversion spells the printf conversion that the standard gives for a number.
func (f field) conversion(alternate uint64, rest string) string {
	flags := "%"
	if f.has(iosShowPos) {
		flags += "+"
	}
	if f.has(alternate) {
		flags += "#"
	}
	if f.has(iosUppercase) {
		rest = strings.NewReplacer("x", "X", "e", "E", "g", "G", "a", "A").Replace(rest)
	}
	return flags + rest
}

// putField pads text. Internal padding goes after its first prefix bytes.
func (p *process) putField(f field, text []byte, prefix int) int32 {
	if f.file == 0 {
		return 0
	}
	if gap := min(f.width, maxFieldWidth) - int64(len(text)); gap > 0 {
		switch {
		case f.has(iosLeft):
			prefix = len(text)
		case !f.has(iosInternal):
			prefix = 0
		}
		text = bytes.Join([][]byte{text[:prefix], text[prefix:]}, bytes.Repeat([]byte{f.padding}, int(gap)))
	}
	return truth(p.put(f.file, text, 0) == 0)
}

func (p *process) putText(format, text address, count int64) int32 {
	return p.putField(p.field(format), p.bytes(text, count), 0)
}

// numbers are the arguments of a conversion that takes no string.
type numbers []uint64

func (n *numbers) Next() (next uint64) {
	next, *n = (*n)[0], (*n)[1:]
	return next
}

func (*numbers) String(uint64, int) string { return "" }

func (p *process) putNumber(f field, conversion string, args ...uint64) int32 {
	text := cformat.Append(nil, conversion, (*numbers)(&args))
	prefix := len(text) - len(bytes.TrimLeft(text, "+-"))
	if prefix == 0 && len(text) > 1 && text[1]|0x20 == 'x' {
		prefix = 2
	}
	return p.putField(f, text, prefix)
}

func (p *process) putInteger(format address, value uint64, size, signed int32) int32 {
	f, unsigned := p.field(format), value&(math.MaxUint64>>(64-8*uint(size)))
	switch {
	case f.has(iosHex):
		return p.putNumber(f, f.conversion(iosShowBase, "lx"), unsigned)
	case f.has(iosOct):
		return p.putNumber(f, f.conversion(iosShowBase, "lo"), unsigned)
	case signed != 0 && !f.has(iosShowPos):
		return p.putField(f, strconv.AppendInt(nil, int64(value), 10), int(value>>63))
	case signed != 0:
		return p.putNumber(f, f.conversion(iosShowBase, "ld"), value)
	}
	return p.putNumber(f, "%lu", unsigned)
}

func (p *process) putReal(format address, bits uint64) int32 {
	f, verb := p.field(format), ".*g"
	switch {
	case f.has(iosFixed | iosScientific):
		return p.putNumber(f, f.conversion(iosShowPoint, "a"), bits)
	case f.has(iosFixed):
		verb = ".*f"
	case f.has(iosScientific):
		verb = ".*e"
	}
	return p.putNumber(f, f.conversion(iosShowPoint, verb), uint64(f.precision), bits)
}
