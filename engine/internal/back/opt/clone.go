package opt

import "warpbook/engine/internal/base/ir"

// A cloner copies blocks into a function, from itself or from another.
type cloner struct {
	into *function
	// values and blocks map the IDs of originals to their latest copies.
	values []*ir.Value
	blocks []*ir.Block
	// outside gives the copy's argument for one defined outside the region.
	outside func(*ir.Value) *ir.Value
	region  []*ir.Block
}

func newCloner(into *function, from *ir.Func) *cloner {
	return &cloner{
		into: into, values: make([]*ir.Value, from.NumValues()), blocks: make([]*ir.Block, from.NumBlocks()),
		outside: func(v *ir.Value) *ir.Value { return v },
	}
}

// clone copies a region that is entered only at its first block, which has no
// phis, and returns the copy of that block. Edges back to it lead to again;
// edges out of the region lead where they did, which must be to no phi.
func (c *cloner) clone(region []*ir.Block, again *ir.Block) *ir.Block {
	for _, b := range c.region {
		c.blocks[b.ID] = nil
	}
	c.region = region
	for _, b := range region {
		c.blocks[b.ID] = c.cloneValues(b)
	}
	for _, b := range region {
		twin := c.block(b)
		for _, v := range twin.Values {
			for i, arg := range v.Args {
				v.Args[i] = c.value(arg)
			}
		}
		for _, to := range b.Succs {
			switch {
			case to == region[0]:
				twin.AddEdge(again)
			case c.block(to) == nil:
				twin.AddEdge(to)
			default:
				twin.Succs = append(twin.Succs, c.block(to))
			}
		}
		if b != region[0] {
			for _, from := range b.Preds {
				twin.Preds = append(twin.Preds, c.block(from))
			}
			if b.Loop != nil {
				twin.Loop = new(*b.Loop)
			}
		}
	}
	return c.block(region[0])
}

func (c *cloner) cloneValues(b *ir.Block) *ir.Block {
	twin := c.into.NewBlock()
	twin.Values = make([]*ir.Value, len(b.Values))
	for i, v := range b.Values {
		c.into.step()
		made := c.into.NewValue(v.Operation, v.Pos, append([]*ir.Value(nil), v.Args...)...)
		made.Block, made.Var, made.Func, made.Holds = twin, v.Var, v.Func, v.Holds
		twin.Values[i], c.values[v.ID] = made, made
	}
	return twin
}

// block returns the latest copy of b, or nil if b was not in that region.
func (c *cloner) block(b *ir.Block) *ir.Block {
	if b == nil || int(b.ID) >= len(c.blocks) {
		return nil
	}
	return c.blocks[b.ID]
}

// value returns what stands for v in the latest copy.
func (c *cloner) value(v *ir.Value) *ir.Value {
	if c.block(v.Block) == nil {
		return c.outside(v)
	}
	return c.values[v.ID]
}
