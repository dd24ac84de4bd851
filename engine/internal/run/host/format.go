package host

import (
	"math"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/cformat"
	"warpbook/engine/internal/run/memory"
)

// A variadic function takes a va_list, so each is its own v-form.
var formatFunctions = map[string]function{
	"printf": f2((*process).printf), "vprintf": f2((*process).printf),
	"fprintf": f3((*process).fprintf), "vfprintf": f3((*process).fprintf),
	"sprintf": f3((*process).sprintf), "vsprintf": f3((*process).sprintf),
	"snprintf": f4((*process).snprintf), "vsnprintf": f4((*process).snprintf),
	"scanf": f2((*process).scanf), "fscanf": f3((*process).fscanf), "sscanf": f3((*process).sscanf),
	"vfscanf": f3((*process).fscanf), "vsscanf": f3((*process).sscanf),
}

// slots walks the variable arguments of a call.
type slots struct {
	p  *process
	at address
}

func (s *slots) Next(int) uint64 {
	value, missing := s.p.space.Load(memory.HostSide, s.at, 8)
	if s.at += 8; missing != nil {
		s.p.check(&diag.Finding{
			Kind: diag.OutOfBounds, Count: 1, Message: "is given fewer arguments than its format asks for",
			Help: "pass one for each conversion, and write a percent sign as %%",
		})
	}
	return value
}

func (s *slots) String(at uint64, limit int) string { return s.p.stringUpTo(at, limit) }

func (s *slots) Assign(data []byte) { s.p.write(s.Next(8), data) }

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
