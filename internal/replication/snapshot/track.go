package snapshot

import (
	"math"
	"math/bits"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

const (
	window = field.Window
	// maxAge is the oldest tick that a packet builds on. The rest of the window
	// lets a receiver decode a packet that comes late.
	maxAge = 48
)

// An Entity is one entity as it is drawn.
type Entity struct {
	ID    uint64
	Class int // its place among the declared classes
	field.State
}

// rows holds an entity's whole numbers at its last ticks.
type rows struct {
	ring    []int32
	classes [window]uint8
}

func (r *rows) row(tick uint32, stride int) []int32 { return r.ring[int(tick%window)*stride:][:stride] }

// marks are the masks of one slot.
type marks struct {
	present uint64 // the slot had its entity
	starts  uint64 // the entity came into view or teleported, so nothing carries over from before
}

// moved returns the marks as they are n ticks later, or earlier if n is negative.
func (m marks) moved(n int32) marks {
	if n < 0 {
		return marks{m.present >> -n, m.starts >> -n}
	}
	return marks{m.present << n, m.starts << n}
}

// history returns the ticks that a slot's record builds on, given those whose
// packets covered the slot and were acknowledged. With none, it has no record.
func (m marks) history(acked uint64) uint64 {
	base := acked & -acked
	if m.present&base == 0 {
		return 0
	}
	starts := m.starts &^ (base - 1)
	return acked & m.present & (starts ^ (starts - 1))
}

// joins reports whether the entity moved from one age to a newer one without a break.
func (m marks) joins(older, newer int) bool {
	return m.present>>older&(m.present>>newer)&1 == 1 && m.starts&(1<<older-1<<newer) == 0
}

// A span is the slots that one packet covered, at the tick so many before the newest.
type span struct {
	age      uint8
	from, to int32
}

// coverage says, for slot after slot, at which ticks some packets covered it.
type coverage struct {
	spans []span
	ticks uint64
	until int32 // the slot at which ticks may change
}

func (c *coverage) reset() { c.spans, c.until = c.spans[:0], 0 }

// at must be given rising slots.
func (c *coverage) at(slot int32) uint64 {
	if slot >= c.until {
		c.advance(slot)
	}
	return c.ticks
}

func (c *coverage) advance(slot int32) {
	c.ticks, c.until = 0, math.MaxInt32
	for _, s := range c.spans {
		if slot < s.from {
			c.until = min(c.until, s.from)
		} else if slot < s.to {
			c.ticks, c.until = c.ticks|1<<s.age, min(c.until, s.to)
		}
	}
}

// A timeline holds the times of the last ticks.
type timeline struct {
	tick  uint32 // the newest
	known uint64
	times [window]time.Duration
}

func (l *timeline) time(age int) time.Duration { return l.times[(l.tick-uint32(age))%window] }

// reached returns the mask of the ticks at or before a time.
func (l *timeline) reached(t time.Duration) uint64 {
	for rest := l.known; rest != 0; rest &= rest - 1 {
		if age := bits.TrailingZeros64(rest); l.time(age) <= t {
			return math.MaxUint64 << age
		}
	}
	return 0
}

// draw sets e to what a slot shows at time t, to a receiver that holds some of
// its ticks. It reports false if that is nothing. The receiver and the sender's
// rewind both call it.
func (s *schema) draw(e *Entity, l *timeline, t time.Duration, r *rows, m marks, held uint64) bool {
	reached := l.reached(t)
	age := bits.TrailingZeros64(held & reached)
	if m.present>>age&1 == 0 {
		return false
	}
	from, to, u := age, age, 0.0
	if later := held &^ reached; later != 0 {
		if next := bits.Len64(later) - 1; m.joins(age, next) {
			to, u = next, float64(t-l.time(age))/float64(l.time(next)-l.time(age))
		}
	} else if before := bits.TrailingZeros64(held &^ (2<<age - 1)); m.joins(before, age) {
		from, u = before, 1+float64(min(t-l.time(age), s.extrapolation()))/float64(l.time(age)-l.time(before))
	}
	s.blend(e, r, l.tick-uint32(from), l.tick-uint32(to), u)
	return true
}

// blend sets e to the state a share u of the way from one tick to another.
func (s *schema) blend(e *Entity, r *rows, from, to uint32, u float64) {
	var none field.State
	e.Class, e.Pos, e.Vel, e.Facing, e.Rotation = int(r.classes[to%window]), none.Pos, none.Vel, math.NaN(), none.Rotation
	if !(u >= 0 && u <= maxAge) { // two ticks at one time, which no sender writes
		u = 1
	}
	s.layouts[e.Class].Draw(&e.State, r.row(from, s.stride), r.row(to, s.stride), u)
}
