package back

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
)

// checkParams refuses a kernel whose parameters do not fit the space for them.
func (b *builder) checkParams(k *profile.Kernel) {
	var bytes, most int64 = 0, 256
	if b.Device.Capability >= volta {
		most = 32764
	} else if b.Device.Capability >= fermi {
		most = 4096
	}
	for _, param := range k.Params {
		if param.Type != nil {
			bytes = ir.AlignUp(bytes, param.Type.Align) + param.Type.Size
		}
	}
	if bytes > most {
		b.diags.Addf(diag.Error, diag.Invalid, k.Pos, "the parameters of %s take %d bytes, and a kernel on the %s may have %d", k.Name, bytes, b.Device.Name, most).
			Helpf("copy the large ones to device memory, and pass pointers to them")
	}
}

// checkConstants refuses a module whose __constant__ variables do not fit.
func (b *builder) checkConstants() {
	var bytes int64
	var largest *ir.Var
	for _, v := range b.module.Vars {
		if v.Space != ir.Constant || v.Pos.InSystemHeader() {
			continue
		}
		if bytes = ir.AlignUp(bytes, v.Align) + v.Size; largest == nil || v.Size > largest.Size {
			largest = v
		}
	}
	if most := b.Device.Limits.ConstantBytes; bytes > int64(most) {
		b.diags.Addf(diag.Error, diag.Invalid, largest.Pos, "the __constant__ variables take %d bytes, and the %s has %d", bytes, b.Device.Name, most).
			Helpf("declare '%s' __device__ instead", largest.Name)
	}
}
