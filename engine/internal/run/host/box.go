package host

import "warpbook/engine/diag"

// Copies and fills in three dimensions are made a slice at a time.

// triple is a cudaPos or a cudaExtent, whose x counts bytes.
type triple struct{ x, y, z uint64 }

func (p *process) triple(at address) triple {
	return triple{p.load(at, 8), p.load(at+8, 8), p.load(at+16, 8)}
}

// box is one end of a copy or fill in three dimensions: a cudaPitchedPtr, and where the part starts in it.
type box struct {
	rows
	height uint64
	origin triple
}

func (p *process) box(pitched address, origin triple) box {
	b := box{rows{p.load(pitched, 8), p.load(pitched+8, 8)}, p.load(pitched+24, 8), origin}
	p.require(b.at != 0, diag.Memcpy, "is given a null pointer")
	return b
}

func (b box) slice(z uint64) rows {
	return rows{b.at + ((b.origin.z+z)*b.height+b.origin.y)*b.pitch + b.origin.x, b.pitch}
}

// fit checks that a part lies within a box, and the box within its allocation. A lone row needs no pitch.
func (p *process) fit(b box, extent triple, misfit cudaError, write bool) {
	if extent.y > 1 || extent.z > 1 {
		if extent.x > b.pitch || extent.y > b.height && extent.z > 1 {
			p.fail(misfit, diag.Memcpy, "is given %d rows of %d bytes, but slices of %d rows with a pitch of %d", extent.y, extent.x, b.height, b.pitch)
		}
		p.require(b.origin.x <= b.pitch-extent.x, diag.Memcpy, "is given rows that end past the pitch of %d", b.pitch)
	}
	p.require(b.height == 0 || b.origin.y+extent.y <= b.height, diag.Memcpy, "is given rows that end past the %d of a slice", b.height)
	p.end(b.slice(extent.z-1), extent.x, extent.y, write)
}

// The offsets of the fields of cudaMemcpy3DParms.
const (
	boxFromOrigin, boxFrom  = 8, 32
	boxToOrigin, boxTo      = 72, 96
	boxExtent, boxDirection = 128, 152
)

func (p *process) memcpy3D(parameters address, s streamID) (code cudaError) {
	p.require(parameters != 0, diag.Memcpy, "is given a null pointer")
	extent := p.triple(parameters + boxExtent)
	if min(extent.x, extent.y, extent.z) == 0 {
		return success
	}
	from := p.box(parameters+boxFrom, p.triple(parameters+boxFromOrigin))
	to := p.box(parameters+boxTo, p.triple(parameters+boxToOrigin))
	p.fit(from, extent, errInvalidPitchValue, false)
	p.fit(to, extent, errInvalidPitchValue, true)
	for z := uint64(0); z < extent.z && code == success; z++ {
		code = p.copy(transfer{to.slice(z), from.slice(z), extent.x, extent.y, direction(p.load(parameters+boxDirection, 4)), s})
	}
	return code
}

func (p *process) memset3D(pitched address, value int32, extentAt address, s streamID) (code cudaError) {
	extent := p.triple(extentAt)
	if min(extent.x, extent.y, extent.z) == 0 {
		return success
	}
	to := p.box(pitched, triple{})
	p.require(to.height > 0, diag.Memcpy, "is given slices of no rows")
	p.fit(to, extent, errInvalidValue, true)
	for z := uint64(0); z < extent.z && code == success; z++ {
		code = p.memset2D(to.slice(z).at, to.pitch, value, extent.x, extent.y, s)
	}
	return code
}
