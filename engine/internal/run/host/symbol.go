package host

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/run/memory"
)

var symbolFunctions = map[string]function{
	"__copy_to_symbol":   api(f6((*process).copyToSymbol)),
	"__copy_from_symbol": api(f6((*process).copyFromSymbol)),
	"__find_symbol":      api(f2((*process).findSymbol)),
	"__symbol_size":      api(f2((*process).symbolSize)),
	"__symbol_at":        f1((*process).symbolAt),
}

func (p *process) symbolAt(variable address) address {
	if r := p.space.Find(variable); r != nil && (r.Symbol != nil || r.Kind.OnDevice()) {
		return variable
	}
	return p.load(variable, 8)
}

// symbol returns the device variable that starts at an address.
func (p *process) symbol(at address) *memory.Region {
	r := p.space.Find(at)
	if r != nil && r.Symbol != nil && r.Base() == at {
		return r.Symbol
	}
	if r == nil || r.Var == nil || !r.Kind.OnDevice() || r.Base() != at {
		p.failWith(errInvalidSymbol, &diag.Finding{
			Kind: diag.Memcpy, Message: "is not given a __device__ or __constant__ variable",
			Help: "pass the variable itself, with no & and no quotes; for memory from cudaMalloc, use cudaMemcpy",
		})
	}
	return r
}

func (p *process) copyToSymbol(symbol, from address, n, offset uint64, d direction, s streamID) cudaError {
	if n == 0 {
		return success
	}
	return p.memcpyAsync(p.symbolEnd(symbol, offset, n, d, hostToDevice), from, n, d, s)
}

func (p *process) copyFromSymbol(to, symbol address, n, offset uint64, d direction, s streamID) cudaError {
	if n == 0 {
		return success
	}
	return p.memcpyAsync(to, p.symbolEnd(symbol, offset, n, d, deviceToHost), n, d, s)
}

// symbolEnd returns an address in a symbol, for a copy that goes the usual way or within the device.
func (p *process) symbolEnd(symbol address, offset, n uint64, d, usual direction) address {
	r := p.symbol(symbol)
	p.require(offset <= uint64(r.Size), diag.Memcpy, "is given an offset of %d, past the end of %v", offset, r.Object())
	if p.end(rows{r.Base() + offset, n}, n, 1, usual == hostToDevice); d < inferred && d&usual == 0 {
		p.fail(errInvalidMemcpyDirection, diag.Memcpy, "is told %s, but should be told %s", directionNames[d], directionNames[usual])
	}
	return r.Base() + offset
}

func (p *process) findSymbol(out, symbol address) cudaError {
	return p.output(out, 8, p.symbol(symbol).Base())
}

func (p *process) symbolSize(out, symbol address) cudaError {
	return p.output(out, 8, uint64(p.symbol(symbol).Size))
}
