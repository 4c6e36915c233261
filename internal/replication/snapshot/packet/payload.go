package packet

import (
	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A slot is the small number that stands for an entity on one connection.
// A packet covers some slots: it says of each whether it has an entity, and that entity's numbers.

// A SlotRun is the slots from one up to another.
type SlotRun struct{ From, To int32 }

// An Outline follows the header, and says how the payload is laid out.
type Outline struct {
	All        bool      // the packet covers every slot
	Runs       []SlotRun // or else these, rising, with gaps between them
	HasChanges bool
	Modelled   bool // the header's model codes the records of the classes that it has
}

// Orders of an outline's numbers.
const (
	countOrder = 1
	skipOrder  = 1
	takeOrder  = 0
)

// Write writes the outline of a packet whose header does or does not name a model.
func (o *Outline) Write(w *bitio.Writer, hasModel bool) {
	usual := o.All && !o.HasChanges && o.Modelled == hasModel
	w.Bool(usual)
	if usual {
		return
	}
	w.Bool(o.All)
	w.Bool(o.HasChanges)
	if hasModel {
		w.Bool(o.Modelled)
	}
	if o.All {
		return
	}
	w.Number(uint64(len(o.Runs)), countOrder)
	next := int32(0)
	for _, run := range o.Runs {
		w.Number(uint64(run.From-next), skipOrder)
		w.Number(uint64(run.To-run.From-1), takeOrder)
		next = run.To + 1
	}
}

// Read undoes [Outline.Write].
func (o *Outline) Read(r *bitio.Reader, hasModel bool) {
	*o = Outline{All: true, Runs: o.Runs[:0], Modelled: hasModel}
	if r.Bool() {
		return
	}
	o.All, o.HasChanges = r.Bool(), r.Bool()
	o.Modelled = hasModel && r.Bool()
	if o.All {
		return
	}
	next := int32(0)
	for range r.Bounded(countOrder, connection.MaxSlots) {
		from := next + int32(r.Bounded(skipOrder, connection.MaxSlots))
		to := from + 1 + int32(r.Bounded(takeOrder, connection.MaxSlots))
		if to > connection.MaxSlots || r.Broken() {
			r.Break()
			return
		}
		o.Runs = append(o.Runs, SlotRun{from, to})
		next = to + 1
	}
}
