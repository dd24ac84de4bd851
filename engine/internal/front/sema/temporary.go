package sema

import "warpbook/engine/internal/front/tree"

// This file lengthens the lives of temporaries.

// extendTemporaries makes the temporaries that a variable's references are bound to live as long as it does [class.temporary].
func (c *checker) extendTemporaries(x tree.Expr, storage tree.Storage) tree.Expr {
	switch x := x.(type) {
	case *tree.Addr:
		if x.T.IsReference() {
			x.X = c.extendPlace(x.X, storage)
		}
	case *tree.Comma:
		x.Y = c.extendTemporaries(x.Y, storage)
	case *tree.Aggregate:
		for i := range x.Parts {
			part := &x.Parts[i]
			if backing, ok := part.Value.(*tree.Addr); ok && initializerListElem(x.T) != nil {
				backing.X = c.extendPlace(backing.X, storage)
			} else {
				part.Value = c.extendTemporaries(part.Value, storage)
			}
		}
	}
	return x
}

func (c *checker) extendPlace(x tree.Expr, storage tree.Storage) tree.Expr {
	switch x := x.(type) {
	case *tree.View:
		x.X = c.extendPlace(x.X, storage)
	case *tree.Member:
		x.X = c.extendPlace(x.X, storage)
	case *tree.Index:
		if x.X.IsPlace() {
			x.X = c.extendPlace(x.X, storage)
		}
	case *tree.Comma:
		x.Y = c.extendPlace(x.Y, storage)
	case *tree.Temp:
		x.Extended = true
		if x.Init != nil {
			x.Init = c.extendTemporaries(x.Init, storage)
		}
		if storage != tree.Automatic {
			return c.staticTemporary(x, storage)
		}
	}
	return x
}

func (c *checker) staticTemporary(temp *tree.Temp, storage tree.Storage) tree.Expr {
	*temp.Var = *c.unnamedObject(temp.Pos, temp.Var.Type, storage)
	place := varRef(temp.Pos, temp.Var)
	var made, atExit tree.Expr
	if temp.Cleanup != nil && storage == tree.HostStatic {
		atExit = c.destroyAtExit(temp.Var)
	}
	if temp.Init != nil {
		data, failure := c.evaluator.Object(temp.Var, temp.Init)
		if temp.Var.Data = data; failure != nil {
			made = initAt(place, temp.Init)
		} else if storage == tree.HostStatic && temp.Cleanup == nil {
			temp.Var.Storage, c.constants[temp.Var] = tree.EachSide, data
		}
	}
	return sequence(made, atExit, place)
}
