package packet

import (
	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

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
	// HasOrigin says that its first field, a vector, is coded against the history of the slot Origin.
	HasOrigin bool
	Origin    int32
}

// A Cursor is what the changes so far leave for the next one.
type Cursor struct {
	Slot   int32  // the lowest that it can have
	LastID uint64 // see [Stamp]
}

// MaxBaseAge is the oldest that an old base may be.
const MaxBaseAge = 1 << 20

// Orders of a change's numbers.
const (
	firstGapOrder = 5
	gapOrder      = 4
	idOrder       = 6
	idStepOrder   = 1
	startAgeOrder = 0
	originOrder   = 6
	baseAgeOrder  = 5
)

func (at *Cursor) gapOrder() uint {
	if at.Slot == 0 {
		return firstGapOrder
	}
	return gapOrder
}

// Pass moves the cursor past a change.
func (at *Cursor) Pass(c *Change) {
	at.Slot = c.Slot + 1
	if c.Kind == Whole {
		at.LastID = c.ID
	}
}

// codeID returns the number that stands for an id, and its order. Most games count their ids up,
// so that is the step from the id after the last, unless the id itself is shorter.
func (at *Cursor) codeID(id uint64) (number uint64, order uint) {
	step := bitio.Zigzag(int64(id - at.LastID - 1))
	if step <= maxIDStep && bitio.NumberLen(step, idStepOrder) < bitio.NumberLen(id, idOrder) {
		return step, idStepOrder
	}
	return id, idOrder
}

// maxIDStep is zigzagged. It lets a port add a step to the halves of an id.
const maxIDStep = 1 << 20

// Write writes a change.
func (c *Change) Write(w *bitio.Writer, s *Schema, at Cursor) {
	w.Number(uint64(c.Slot-at.Slot), at.gapOrder())
	writeForm(w, uint(c.Kind), uint(OldBase))
	switch c.Kind {
	case Whole:
		number, order := at.codeID(c.ID)
		w.Bool(order == idStepOrder)
		w.Number(number, order)
		w.Bits(uint64(c.Class), s.ClassBits)
		if s.Layouts[c.Class].Owner != nil {
			w.Bool(c.Owned)
		}
		w.Number(uint64(c.Age), startAgeOrder)
		w.Bool(c.HasOrigin)
		if c.HasOrigin {
			w.Number(uint64(c.Origin), originOrder)
		}
	case OldBase:
		w.Number(uint64(c.Age), baseAgeOrder)
	case Removal:
	}
}

// OriginLen returns the bits that it takes to name a slot as an origin.
func OriginLen(slot int32) int { return bitio.NumberLen(uint64(slot), originOrder) }

// Len returns about how many bits [Change.Write] takes, with a short gap.
func (c *Change) Len(s *Schema, at Cursor) int {
	const gapAndKind, flags = gapOrder + 3, 2
	bits := gapAndKind
	switch c.Kind {
	case Whole:
		bits += flags + bitio.NumberLen(at.codeID(c.ID)) + int(s.ClassBits) + bitio.NumberLen(uint64(c.Age), startAgeOrder)
	case OldBase:
		bits += bitio.NumberLen(uint64(c.Age), baseAgeOrder)
	case Removal:
	}
	if c.HasOrigin {
		bits += OriginLen(c.Origin)
	}
	return bits
}

// Read undoes [Change.Write].
func (c *Change) Read(r *bitio.Reader, s *Schema, at Cursor) {
	*c = Change{Slot: at.Slot + int32(r.Bounded(at.gapOrder(), connection.MaxSlots))}
	c.Kind = ChangeKind(readForm(r, uint(OldBase)))
	switch c.Kind {
	case Whole:
		c.readWhole(r, s, at)
	case OldBase:
		c.Age = uint32(r.Bounded(baseAgeOrder, MaxBaseAge))
	case Removal:
	}
	if c.Slot >= connection.MaxSlots {
		r.Break()
	}
}

func (c *Change) readWhole(r *bitio.Reader, s *Schema, at Cursor) {
	if isStep := r.Bool(); isStep {
		step := bitio.Unzigzag(uint64(r.Bounded(idStepOrder, maxIDStep)))
		c.ID = at.LastID + 1 + uint64(step)
	} else {
		c.ID = r.Number(idOrder)
	}
	c.Class = uint8(r.Bits(s.ClassBits))
	if int(c.Class) >= len(s.Layouts) {
		r.Break()
		return
	}
	layout := s.Layouts[c.Class]
	c.Owned = layout.Owner != nil && r.Bool()
	c.Age = uint32(r.Bounded(startAgeOrder, field.Window))
	c.HasOrigin = r.Bool()
	if c.HasOrigin {
		c.Origin = int32(r.Bounded(originOrder, connection.MaxSlots))
	}
	if c.HasOrigin && !layout.StartsWithVector() {
		r.Break()
	}
}

// OldHistory returns the history of a record with an old base. However old that row is, the coders take it for [MaxAge] ticks old.
func OldHistory(row []int32) field.History {
	return field.History{Ring: row, Stride: len(row), Tick: MaxAge, Known: 1 << (MaxAge - 1)}
}
