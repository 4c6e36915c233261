package snapshot

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// Classes returns what the sender declared, or nil until that has arrived.
func (r *Receiver) Classes() []field.Class {
	if r.schema == nil {
		return nil
	}
	return r.schema.Classes
}

// Never is the time of a view that shows nothing.
const Never = time.Duration(math.MinInt64)

// View returns the view to draw at now.
func (r *Receiver) View(now time.Duration) View {
	if !r.clock.started || now-r.heard > r.schema.Timeout {
		return View{Time: Never}
	}
	v := View{Time: r.clock.time(now)}
	v.Newest, v.Arrived = r.conn.Arrived()
	return v
}

// Draw sets e to an entity at a view time, and reports whether it is there.
func (r *Receiver) Draw(t time.Duration, id uint64, e *Entity) bool {
	index, ok := r.byID[id]
	return ok && r.draw(t, &r.slots[index], e)
}

// Each sets e to each entity that is there at a view time, and calls visit until that returns false.
func (r *Receiver) Each(t time.Duration, e *Entity, visit func() bool) {
	for i := range r.slots {
		if r.draw(t, &r.slots[i], e) && !visit() {
			return
		}
	}
}

func (r *Receiver) draw(t time.Duration, s *slot, e *Entity) bool {
	if e.ID = s.id; s.lingers && t != Never && s.held&r.line.reached(t) == 0 {
		r.schema.blend(e, s.rows, s.lastTick, s.lastTick, 0)
		return true
	}
	return s.present != 0 && r.schema.draw(e, &r.line, t, s.rows, s.marks, s.held)
}

// A Row is the whole numbers of one entity.
type Row struct {
	ID      uint64
	Class   int
	Numbers []int32
}

// Decoded returns the time and the entities of the last packet, by rising id.
// Ports are checked against it. The numbers are valid until the next packet.
func (r *Receiver) Decoded() (time.Duration, []Row) {
	d := &r.decoder
	rows := make([]Row, len(d.entries))
	for i, e := range d.entries {
		rows[i] = Row{r.slots[e.slot].id, int(e.class), d.numbers[i*r.schema.stride:][:r.schema.layouts[e.class].Width]}
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(a.ID, b.ID) })
	return r.header.Time, rows
}

// Stats adds what only a receiver of snapshots knows.
func (r *Receiver) Stats(now time.Duration, stats *connection.ReceiverStats) {
	t := r.View(now).Time
	if stats.Stalls, stats.OverDelta = r.stalls, float64(r.overDelta)/savingUnit; t != Never {
		stats.ViewDelay, stats.Stalled = r.conn.SenderTime(now)-t, t > r.line.time(0)
		stats.Backlog = bits.OnesCount64(r.line.known &^ r.line.reached(t))
	}
}
