package sema

import (
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file asks for the size of a type, which may be what instantiates a class.

// complete returns t, after making sure that its size is known.
func (c *checker) complete(t *types.Type, pos source.Pos) *types.Type {
	if !c.isComplete(t, pos) {
		panic(c.incomplete(t, pos))
	}
	return t
}

func (c *checker) isComplete(t *types.Type, pos source.Pos) bool {
	switch t.Kind {
	case types.Void:
		return false
	case types.Array:
		return t.Len != types.Unbounded && c.isComplete(t.Elem, pos)
	case types.Record:
		c.checkCancelled(pos) // every walk through the parts of a class comes here
		return c.tryComplete(c.classes[t.Class], pos)
	}
	return true
}

func (c *checker) incomplete(t *types.Type, pos source.Pos) *problem {
	if t.Kind == types.Void {
		return c.errorf(pos, "there can be no object of type void")
	}
	d := c.errorf(pos, "the type '%v' is incomplete here", t)
	if t.Kind == types.Array && t.Len == types.Unbounded {
		return d.Helpf("give the array a size")
	}
	if elem, _ := t.Innermost(); elem.Kind == types.Record {
		if c.classes[elem.Class].broken {
			return errReported
		}
		d.Notef(c.classes[elem.Class].pos, "it is declared here")
	}
	return d
}

// classOf returns the complete class of a type, or nil.
func (c *checker) classOf(t *types.Type, pos source.Pos) *class {
	if t.Kind == types.Record && c.isComplete(t, pos) {
		return c.classes[t.Class]
	}
	return nil
}

// tryComplete defines a class that was waiting, or instantiates it, and reports whether it is complete.
func (c *checker) tryComplete(cl *class, pos source.Pos) bool {
	if cl.state != declared {
		return cl.state == defined
	}
	origin := c.because(pos, cl.Name)
	switch {
	case cl.spec != nil:
	case cl.template != nil:
		c.chooseDefinition(cl, origin)
	case cl.instance:
		c.applyOutOfLine(cl.scope.parent.home().class, cl.Name.Ident)
	}
	if cl.spec != nil && cl.state == declared {
		c.defineClass(cl, origin)
	}
	return cl.state == defined
}

// checkObjectType makes sure that objects of type t can exist.
func (c *checker) checkObjectType(t *types.Type, pos source.Pos) {
	if elem, _ := c.complete(t, pos).Innermost(); elem.Kind == types.Record {
		if pure := c.classes[elem.Class].pureVirtual(); pure != nil {
			panic(c.errorf(pos, "'%v' is abstract, so there can be no object of it", elem).
				Notef(pure.Pos, "'%v' is pure and has no overrider", pure.Name))
		}
	}
}

func (c *checker) operandClass(op operand) *class {
	if op.x == nil {
		return nil
	}
	return c.classOf(op.x.Type(), op.pos)
}
