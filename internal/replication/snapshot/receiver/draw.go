package receiver

import (
	"math/bits"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// Classes returns what the sender declared, or nil until that has arrived.
func (r *Receiver) Classes() []field.Class {
	if r.streams.schema == nil {
		return nil
	}
	return r.streams.schema.Classes
}

// View returns the view to draw at now.
func (r *Receiver) View(now time.Duration) replica.View {
	if !r.viewClock.started || now-r.heard > r.streams.schema.Timeout {
		return replica.View{Time: replica.Never}
	}
	return replica.View{Time: r.viewClock.time(now), Newest: uint16(r.decoded.Newest()), Arrived: r.viewRuns}
}

// Draw sets e to an entity at a view time, and reports whether it is there.
func (r *Receiver) Draw(t time.Duration, id uint64, e *replica.Entity) bool {
	w := &r.world
	index, ok := w.byID[id]
	if !ok || t == replica.Never {
		return false
	}
	e.ID = id
	return w.slots[index].Draw(r.streams.schema, &w.line, t, w.line.Reached(t), e)
}

// Each sets e to each entity that is there at a view time, and calls visit until that returns false.
func (r *Receiver) Each(t time.Duration, e *replica.Entity, visit func() bool) {
	reached := r.world.line.Reached(t)
	for place := 0; ; {
		next, ok := r.next(t, reached, place, e)
		if !ok || !visit() {
			return
		}
		place = next
	}
}

// Next sets e to the first entity from a place on that is there at a view time, and returns the place after it.
func (r *Receiver) Next(t time.Duration, place int, e *replica.Entity) (next int, ok bool) {
	return r.next(t, r.world.line.Reached(t), place, e)
}

func (r *Receiver) next(t time.Duration, reached uint64, place int, e *replica.Entity) (int, bool) {
	w := &r.world
	for ; place < len(w.slots) && t != replica.Never; place++ {
		if s := &w.slots[place]; s.Draw(r.streams.schema, &w.line, t, reached, e) {
			e.ID = s.id
			return place + 1, true
		}
	}
	return place, false
}

// Newest sets e to the newest state of an entity that has arrived, and returns its time.
func (r *Receiver) Newest(id uint64, e *replica.Entity) (time.Duration, bool) {
	index, ok := r.world.byID[id]
	if !ok {
		return 0, false
	}
	e.ID = id
	return r.world.slots[index].DrawNewest(r.streams.schema, &r.world.line, e)
}

// SenderTime returns the estimate of the sender's clock at now.
func (r *Receiver) SenderTime(now time.Duration) time.Duration {
	if r.senderClock.paused {
		return r.world.line.Time(0)
	}
	return r.senderClock.arriving(now) + r.senderClock.delay
}

// Stats returns all but the totals.
func (r *Receiver) Stats(now time.Duration) connection.ReceiverStats {
	stats := r.conn.Stats()
	stats.RoundTrip = 2 * r.senderClock.delay
	stats.Stalls = r.stalls
	stats.OverDelta = float64(r.overDelta) / packet.SavingUnit
	if t, line := r.View(now).Time, &r.world.line; t != replica.Never {
		stats.ViewDelay = max(r.SenderTime(now)-t, 0)
		stats.Stalled = t > line.Time(0) && !line.Paused()
		stats.Backlog = bits.OnesCount64(line.Known &^ line.Reached(t))
	}
	return stats
}
