package entropy

import (
	"slices"

	"github.com/mlreckon/mlreckon/internal/snapshot/field"
)

// AddCosts splits the cost that [Coder.Symbols] gives a row. It adds each number's part to
// costs, which has the layout's width, and returns the part that says whether the row changed.
func (c *Coder) AddCosts(costs []int, m *Model, class int, l *field.Layout, h *field.History, values []int32) (still int) {
	p := m.classes[class]
	c.start(p, l, h)
	var symbols [3]Symbol // a miss, and its further bits
	base := c.past.base()
	for i := c.run(p, 0); i < len(p.ops); i = c.run(p, i+1) {
		op := p.ops[i]
		t := &p.tables[c.r.leaf(op.root).first]
		switch {
		case op.code == OpCode:
			c.cost = 0
			c.appendChange(symbols[:0], t, op, c.change(op, values))
			costs[c.slots[op.k].number] += c.cost
		case slices.Equal(base, values[:len(base)]):
			return still + int(t.entries[Still].cost)
		default:
			still += int(t.entries[Moved].cost)
		}
	}
	return still
}
