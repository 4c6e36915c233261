package entropy

import "github.com/mlreckon/mlreckon/internal/replication/snapshot/field"

// AddCosts splits the cost that [Coder.Symbols] gives a row. It adds each number's part to
// costs, which has the layout's width, and returns the part that says whether the row changed.
func (c *Coder) AddCosts(costs []int, m *Model, class int, l *field.Layout, h *field.History, values []int32) (still int) {
	parts := c.costs[:l.Width]
	clear(parts)
	_, still = c.Symbols(nil, m, class, l, h, values)
	for i, part := range parts {
		costs[i] += int(part)
		still -= int(part)
	}
	return still
}
