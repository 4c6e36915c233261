package packet

import (
	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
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

// Orders of the payload's numbers.
const (
	countOrder    = 1
	skipOrder     = 1
	takeOrder     = 0
	gapOrder      = 3
	idOrder       = 6
	startAgeOrder = 0
	baseAgeOrder  = 5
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

// A ChangeKind says why a slot is not simply coded against the header's bases.
type ChangeKind uint8

// The kinds of change.
const (
	Whole   ChangeKind = iota // the entity's numbers follow the change, with no base
	Removal                   // the slot is empty
	OldBase                   // its record builds on one row that is older than the header's bases
)

// A Change is an entry in the list that follows the outline, by rising slot.
type Change struct {
	Slot int32
	Kind ChangeKind
	// Age is in ticks. For an old base it is that row's. For a whole entity it is the time since the entity
	// came into view or teleported, up to [field.Window], which stands for anything longer.
	Age uint32

	// Of a whole entity:
	ID    uint64
	Class uint8
	Owned bool // its row has the fields for the owner only
}

// MaxBaseAge is the oldest that an old base may be.
const MaxBaseAge = 1 << 20

// Write writes a change whose slot is at least next.
func (c *Change) Write(w *bitio.Writer, s *Schema, next int32) {
	w.Number(uint64(c.Slot-next), gapOrder)
	writeForm(w, uint(c.Kind), uint(OldBase))
	switch c.Kind {
	case Whole:
		w.Number(c.ID, idOrder)
		w.Bits(uint64(c.Class), s.ClassBits)
		if s.Layouts[c.Class].Owner != nil {
			w.Bool(c.Owned)
		}
		w.Number(uint64(c.Age), startAgeOrder)
	case OldBase:
		w.Number(uint64(c.Age), baseAgeOrder)
	case Removal:
	}
}

// Len returns about how many bits [Change.Write] takes, with a short gap.
func (c *Change) Len(s *Schema) int {
	const gapAndKind = gapOrder + 3
	switch c.Kind {
	case Whole:
		return gapAndKind + bitio.NumberLen(c.ID, idOrder) + int(s.ClassBits) + bitio.NumberLen(uint64(c.Age), startAgeOrder)
	case OldBase:
		return gapAndKind + bitio.NumberLen(uint64(c.Age), baseAgeOrder)
	default:
		return gapAndKind
	}
}

// Read undoes [Change.Write].
func (c *Change) Read(r *bitio.Reader, s *Schema, next int32) {
	*c = Change{Slot: next + int32(r.Bounded(gapOrder, connection.MaxSlots))}
	c.Kind = ChangeKind(readForm(r, uint(OldBase)))
	switch c.Kind {
	case Whole:
		c.ID = r.Number(idOrder)
		c.Class = uint8(r.Bits(s.ClassBits))
		if int(c.Class) >= len(s.Layouts) {
			r.Break()
			return
		}
		c.Owned = s.Layouts[c.Class].Owner != nil && r.Bool()
		c.Age = uint32(r.Bounded(startAgeOrder, field.Window))
	case OldBase:
		c.Age = uint32(r.Bounded(baseAgeOrder, MaxBaseAge))
	case Removal:
	}
	if c.Slot >= connection.MaxSlots {
		r.Break()
	}
}

// OldHistory returns the history of a record with an old base. However old that row is, the coders take it for [MaxAge] ticks old.
func OldHistory(row []int32) field.History {
	return field.History{Ring: row, Stride: len(row), Tick: MaxAge, Known: 1 << (MaxAge - 1)}
}
