package lower

import "warpbook/engine/internal/front/tree"

func (f *function) asm(*tree.Asm) { f.m.diags.Errorf(f.Pos, "inline PTX is not supported yet") }
