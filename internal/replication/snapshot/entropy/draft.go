package entropy

import "github.com/mlreckon/mlreckon/internal/replication/snapshot/field"

// A Draft is the start of a program, which training runs to see what the rest could ask.
// It codes nothing, so it needs no tables, and its OpStill and OpCode need no trees.
type Draft struct{ machine *machine }

// NewDraft checks the start of a program.
func NewDraft(p *Program) (Draft, error) {
	m, err := compile(p, nil)
	return Draft{m}, err
}

// Registers runs a draft on a row to its end, and returns the registers. They last until the coder's next use.
func (c *Coder) Registers(d Draft, l *field.Layout, h *field.History, values []int32) []int32 {
	p := d.machine
	c.start(p, l, h)
	for i := c.run(p, 0); i < len(p.ops); i = c.run(p, i+1) {
		if op := p.ops[i]; op.code == OpCode {
			c.change(op, values)
		}
	}
	return c.r[:p.registers]
}

// Rest returns a history's [Quiet] input and its base.
func Rest(l *field.Layout, h *field.History) (quiet int, base []int32) {
	var p past
	p.find(l, h)
	return p.quiet(), p.base()
}
