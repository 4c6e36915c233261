package replica

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// An Entity is one entity as it is drawn.
type Entity struct {
	ID    uint64
	Class int // its place among the declared classes
	field.State
}

// Extrapolation returns how far past its newest snapshot a position is carried on.
func Extrapolation(s *packet.Schema) time.Duration { return max(s.Ticks(1), 100*time.Millisecond) }

const (
	// lookBack is how many ticks back a speed or a spin may come from.
	lookBack = 8
	// longestSpin is the longest gap, in ticks, that a spin is followed across.
	longestSpin = 16
)

// Shown returns the row that the slot is drawn from, in a view that has reached some ticks. It reports false if the slot is empty there.
func (t *Track) Shown(l *Timeline, reached uint64) (Cell, bool) {
	age := NewestAge(t.Held & reached)
	switch {
	case age == Window && t.lingers:
		return t.rows.cells[lingering], true
	case !Has(t.Present, age):
		return Cell{}, false
	}
	return t.Cell(l.Tick - uint32(age)), true
}

// Draw sets all of e but its ID to what the slot shows at a time, and reports false if that is nothing.
// Reached is the timeline's for that time.
func (t *Track) Draw(s *packet.Schema, l *Timeline, at time.Duration, reached uint64, e *Entity) bool {
	cell, shown := t.Shown(l, reached)
	if !shown {
		return false
	}
	var b field.Blend // a literal would be built aside and copied, which stalls the processor
	b.From = t.rows.at(lingering)
	b.To = b.From
	if age := NewestAge(t.Held & reached); age < Window {
		t.blend(&b, s, l, at, age)
	}
	drawBlend(s, cell, &b, e)
	return true
}

// DrawNewest is [Track.Draw] for the newest tick that covered the slot, exactly as it was sent.
func (t *Track) DrawNewest(s *packet.Schema, l *Timeline, e *Entity) (time.Duration, bool) {
	cell, shown := t.Shown(l, math.MaxUint64)
	if !shown {
		return 0, false
	}
	row, at := t.rows.at(lingering), t.rows.lingeringTime
	if age := NewestAge(t.Held); age < Window {
		row, at = t.row(l, age), l.Time(age)
	}
	drawBlend(s, cell, &field.Blend{From: row, To: row}, e)
	return at, true
}

func (t *Track) row(l *Timeline, age int) []int32 { return t.rows.at((l.Tick - uint32(age)) % Window) }

// joins reports whether the entity went from one age to a newer one without a break.
func (t *Track) joins(older, newer int) bool {
	between := NewerThan(older) &^ NewerThan(newer)
	return Has(t.Present, older) && Has(t.Present, newer) && t.Starts&between == 0
}

// blend sets b to the moment at a time, which the held tick of an age is the last to have reached.
func (t *Track) blend(b *field.Blend, s *packet.Schema, l *Timeline, at time.Duration, age int) {
	b.From = t.row(l, age)
	b.To = b.From
	since := at - l.Time(age)
	if next := OldestAge(t.Held & NewerThan(age)); next >= 0 {
		if t.joins(age, next) {
			b.To = t.row(l, next)
			b.Share = float64(since) / float64(l.Time(next)-l.Time(age))
			t.findSpin(b, l, age, age-next)
		}
		return
	}
	before := NewestAge(t.Held &^ NewerThan(age+1))
	beyond := min(since, Extrapolation(s))
	switch {
	case !t.joins(before, age): // so that a rocket does not hang at the muzzle
		b.Coast = float64(beyond) / float64(time.Second)
	case before-age <= lookBack && l.Time(before) < l.Time(age): // in a pause two ticks have one time, and nothing moves
		b.From = t.row(l, before)
		b.Share = 1 + min(float64(beyond)/float64(l.Time(age)-l.Time(before)), packet.MaxAge)
	}
}

// findSpin gives b the last two ticks in a row up to an age, if a gap follows that.
func (t *Track) findSpin(b *field.Blend, l *Timeline, age, gap int) {
	if gap < 2 || gap > longestSpin {
		return
	}
	later := NewestAge(t.Held & (t.Held >> 1) &^ NewerThan(age))
	if later-age < lookBack && t.joins(later+1, age) && Has(t.Present, later) {
		b.Ticks = int32(gap)
		b.Spin = [2][]int32{t.row(l, later+1), t.row(l, later)}
	}
}

func drawBlend(s *packet.Schema, cell Cell, b *field.Blend, e *Entity) {
	e.Class = int(cell.Class)
	var none field.State
	e.Pos, e.Vel, e.Rotation = none.Pos, none.Vel, none.Rotation
	e.Facing = math.NaN()
	b.Owned = cell.Owned
	layout := s.Layouts[cell.Class]
	layout.Draw(&e.State, b)
	s.Axes.ToEngine(layout, &e.State)
}
