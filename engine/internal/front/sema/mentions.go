package sema

import (
	"slices"
	"strconv"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
)

// This file asks what the names in a piece of unchecked syntax may stand for.

func (c *checker) mentioned(node syntax.Node) *syntax.Mentions {
	if c.mentions[node] == nil {
		c.mentions[node] = syntax.Mentioned(node)
	}
	return c.mentions[node]
}

// visible finds a name among those already declared around the current point, without causing any work.
func (c *checker) visible(ident string) entity {
	for s := c.scope; s != nil; s = s.parent {
		if e := s.names[ident]; e != nil {
			return e
		}
	}
	return nil
}

func (c *checker) mentionsParameter(node syntax.Node) bool {
	for s := c.scope; s != nil; s = s.parent {
		if s.kind == templateScope && slices.ContainsFunc(c.mentioned(node).All, func(ident string) bool { return s.names[ident] != nil }) {
			return true
		}
	}
	return false
}

// mentionedVariables returns the variables of enclosing blocks that a piece of syntax may name.
func (c *checker) mentionedVariables(node syntax.Node) (found []*variable) {
	for _, ident := range c.mentioned(node).All {
		elements := []element{{entity: c.visible(ident)}}
		if p := c.packNamed(ident); p != nil {
			elements = p.elements
		}
		for _, e := range elements {
			if v, ok := e.entity.(*variable); ok {
				found = append(found, v)
			}
		}
	}
	return found
}

// fingerprint is equal for pieces of syntax that are written alike, whatever template parameters are called.
func (c *checker) fingerprint(node syntax.Node) uint64 {
	return syntax.Fingerprint(node, func(word string) string {
		if index, ok := c.parameterIndex(word); ok {
			return strconv.FormatInt(index, 10)
		}
		return word
	})
}

// parameterIndex reports which template parameter a name stands for while patterns are formed.
func (c *checker) parameterIndex(ident string) (index int64, ok bool) {
	e := c.visible(ident)
	if p := c.packNamed(ident); p != nil && len(p.elements) == 1 {
		e = p.elements[0].entity
	}
	switch e := e.(type) {
	case *typeName:
		return e.t.Len, e.t.Kind == types.Param
	case *placeholder:
		return e.t.Len, e.t.Kind == types.Param
	}
	return 0, false
}
