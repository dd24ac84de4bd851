package opt

// The calling convention. Lowering passes every composite through a pointer,
// which would put it in the frame. The hardware's convention passes and returns
// it in registers, and nvcc also passes the few fields that a callee reads
// through a reference.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

const (
	maxPassedBytes  = 512
	maxPassedFields = 3
)

// A site is a direct call, in the function that makes it.
type site struct {
	caller *function
	call   *ir.Value
}

// A signature says what becomes of each parameter of a function.
type signature struct {
	// pieces holds the loads that give the scalars to pass in a parameter's place.
	// For the result, they are the scalars that come back.
	pieces [][]ir.Operation
	params []ir.Param
}

func (u *unit) passInRegisters(functions []*function) {
	sites, addressed := map[*ir.Func][]site{}, map[string]bool{}
	for _, v := range u.module.Vars {
		for _, r := range v.Relocs {
			if r.Func != nil {
				addressed[r.Func.Symbol] = true
			}
		}
	}
	for _, f := range functions {
		for v := range f.Values {
			if v.Op == ir.OpCall {
				sites[v.Func] = append(sites[v.Func], site{f, v})
			}
			for _, arg := range v.Args {
				if arg.Op == ir.OpFuncAddr {
					addressed[arg.Func.Symbol] = true
				}
			}
		}
	}
	uses, signatures := map[*function]*analysis.UseLists{}, map[*ir.Func]*signature{}
	usesIn := func(f *function) *analysis.UseLists {
		if uses[f] == nil {
			uses[f] = analysis.Uses(f.Func)
		}
		return uses[f]
	}
	for _, f := range functions {
		if sites[f.Func] != nil && !addressed[f.Symbol] {
			signatures[f.Func] = f.planSignature(sites[f.Func], usesIn)
		}
	}
	for _, f := range functions {
		u.running = "choice of arguments for " + f.Name
		if called := f.adaptCalls(signatures); f.adaptBody(signatures[f.Func]) || called {
			f.sweep()
			f.promoteLocals()
		}
	}
}

// planSignature returns nil if no parameter changes.
func (f *function) planSignature(sites []site, usesIn func(*function) *analysis.UseLists) *signature {
	s := &signature{pieces: make([][]ir.Operation, len(f.Params)), params: f.Params}
	for i, p := range f.Params {
		switch uses := usesIn(f).Of(p.Value); {
		case p.Value.Type != ir.Ptr || p.Object != nil && p.Object.Size > maxPassedBytes:
		case p.Result:
			if onlyAccessed(p.Value, usesIn(f), ir.Reads|ir.Writes, nil) {
				s.pieces[i] = piecesOf(p)
			}
		case p.Object != nil:
			// A destructor, or a pointer into the object, would miss what the callee does to its own copy.
			if !slices.ContainsFunc(sites, func(at site) bool {
				object := at.call.Args[i]
				return !isLocal(object) || !onlyAccessed(object, usesIn(at.caller), ir.Writes, at.call)
			}) {
				s.pieces[i] = piecesOf(p)
			}
		case f.pipeline != debug:
			s.pieces[i] = f.fieldsRead(uses, sites, i)
		}
	}
	return either(slices.ContainsFunc(s.pieces, func(pieces []ir.Operation) bool { return pieces != nil }), s, nil)
}

// onlyAccessed reports whether a pointer serves only one call, and accesses with the given traits.
func onlyAccessed(pointer *ir.Value, uses *analysis.UseLists, traits ir.Trait, call *ir.Value) bool {
	return !slices.ContainsFunc(uses.Of(pointer), func(use analysis.Use) bool {
		switch v := use.User; {
		case v == call:
			return false
		case v.Op == ir.OpIndex:
			return !onlyAccessed(v, uses, traits, nil)
		case v.Op == ir.OpCopy && use.Index == 1, v.Op == ir.OpLoad:
			return traits&ir.Reads == 0
		default:
			return use.Index != 0 || v.Op != ir.OpStore && v.Op != ir.OpCopy && v.Op != ir.OpFill && !v.Op.Is(ir.Check)
		}
	})
}

// piecesOf cuts an object into its scalars.
func piecesOf(p ir.Param) []ir.Operation {
	t := layoutOf(&local{Var: &ir.Var{Size: p.Object.Size, CType: p.Object}})
	var pieces []ir.Operation
	for at := int64(0); at < p.Object.Size; at += pieces[len(pieces)-1].Bytes() {
		align := min((at|p.Object.Align)&-(at|p.Object.Align), 8)
		s := pieceAt([2]end{{layout: t}}, at, min(p.Object.Size-at, align), align)
		piece := ir.Scalar(ir.OpLoad, s.typ, s.size)
		piece.Imm, piece.Flags = at, ir.Piece
		pieces = append(pieces, piece)
	}
	return pieces
}

// fieldsRead returns the loads through a pointer parameter, if they are all its
// uses, are few, and would find the same just before each call.
func (f *function) fieldsRead(uses []analysis.Use, sites []site, i int) []ir.Operation {
	var fields orderedSet[ir.Operation]
	for _, use := range uses {
		if use.User.Op != ir.OpLoad || use.User.Has(ir.Volatile) {
			return nil
		}
		fields.add(asPiece(use.User.Operation))
	}
	writesOutside := func(v *ir.Value) bool {
		return v.Op.Is(ir.Writes) && v.Op != ir.OpDeclare && (v.Op != ir.OpStore || !isLocal(v.Args[0].Base()))
	}
	unsafe := func(at site) bool {
		base, offset := splitConstant(at.call.Args[i])
		return base == nil || !isLocal(base) || slices.ContainsFunc(fields.items, func(field ir.Operation) bool {
			field.Imm += offset
			return !inBounds(&ir.Value{Operation: field}, base.Var)
		})
	}
	if len(fields.items) > maxPassedFields || anyValue(f.Blocks, writesOutside) || slices.ContainsFunc(sites, unsafe) {
		return nil
	}
	return fields.items
}

// asPiece lets a load find unset bytes, since the callee may never use them.
func asPiece(load ir.Operation) ir.Operation {
	load.Flags |= ir.Piece
	return load
}

func (f *function) storePiece(piece ir.Operation, pointer, value *ir.Value) {
	piece.Op, piece.Type = ir.OpStore, ir.Void
	f.Emit(piece, pointer, value)
}

func handedOver(piece ir.Operation) ir.Operation {
	piece.Flags |= ir.Handover
	return piece
}

func (f *function) addLocal(v *ir.Var) *ir.Value {
	v.Space, f.Locals = ir.Local, append(f.Locals, v)
	return f.Addr(v)
}

func (f *function) adaptCalls(signatures map[*ir.Func]*signature) (changed bool) {
	f.rewriteAll(func(call *ir.Value) bool {
		s := signatures[call.Func]
		if call.Op != ir.OpCall || s == nil {
			return true
		}
		old := call.Args
		call.Args, changed = nil, true
		for i, arg := range old {
			switch object := s.params[i].Object; {
			case s.pieces[i] == nil:
				call.Args = append(call.Args, arg)
			case s.params[i].Result:
				call.Args = append(call.Args, f.addLocal(&ir.Var{Size: object.Size, Align: object.Align, Pos: call.Pos, Handover: true}))
			default:
				for _, piece := range s.pieces[i] {
					call.Args = append(call.Args, f.Emit(piece, arg))
				}
			}
		}
		f.Block.Append(call)
		for _, piece := range either(s.params[0].Result, s.pieces[0], nil) {
			f.storePiece(piece, old[0], f.Emit(handedOver(piece), call.Args[0]))
		}
		return false
	})
	return changed
}

func (f *function) adaptBody(s *signature) bool {
	if s == nil {
		return false
	}
	entry := f.Blocks[0]
	old := entry.Values
	f.Params, entry.Values, f.Block, f.Pos = nil, nil, entry, f.Func.Pos
	fields := map[expression]*ir.Value{}
	for i, p := range s.params {
		switch {
		case s.pieces[i] == nil:
			f.replace(p.Value, f.AddParam(p.Value.Type, ir.Param{Name: p.Name, Restrict: p.Restrict, Space: p.Space}))
		case p.Object == nil:
			for _, field := range s.pieces[i] {
				fields[fieldKey(field, p.Value)] = f.AddParam(field.Type, ir.Param{Name: p.Name})
			}
		default:
			f.receiveObject(p, s.pieces[i])
		}
	}
	entry.Values = append(entry.Values, old...)
	f.rewriteAll(func(v *ir.Value) bool {
		switch {
		case v.Op == ir.OpLoad && fields[fieldKey(v.Operation, v.Args[0])] != nil:
			f.replace(v, fields[fieldKey(v.Operation, v.Args[0])])
		case v.Op == ir.OpReturn && s.params[0].Result:
			for _, piece := range s.pieces[0] {
				f.storePiece(handedOver(piece), f.Params[0].Value, f.Emit(piece, s.params[0].Value))
			}
		}
		return true
	})
	return true
}

func fieldKey(load ir.Operation, pointer *ir.Value) expression {
	key := expressionOf(asPiece(load), pointer)
	key.args[1] = int32(load.Size)
	return key
}

// receiveObject gives the callee a variable of its own in place of the caller's.
func (f *function) receiveObject(p ir.Param, pieces []ir.Operation) {
	own := f.addLocal(&ir.Var{Name: either(p.Result, "", p.Name), Size: p.Object.Size, Align: p.Object.Align, CType: p.Object, Pos: f.Func.Pos})
	if f.replace(p.Value, own); p.Result {
		p.Handover = true
		f.AddParam(ir.Ptr, p)
		f.Op(ir.OpDeclare, ir.Void).Var = own.Var
		return
	}
	for _, piece := range pieces {
		f.storePiece(piece, own, f.AddParam(piece.Type, ir.Param{Name: p.Name}))
	}
}
