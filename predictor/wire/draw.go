package wire

import (
	"iter"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// At returns an avatar's pose at now, smoothed if the receiver smooths. It
// reports false for an avatar that is unknown, removed or timed out.
func (r *Receiver) At(id uint64, now time.Duration) (Pose, bool) { return r.pose(id, now, true) }

// Exact is [Receiver.At] without smoothing: the pose that the error bound is about.
func (r *Receiver) Exact(id uint64, now time.Duration) (Pose, bool) { return r.pose(id, now, false) }

func (r *Receiver) pose(id uint64, now time.Duration, smooth bool) (Pose, bool) {
	if !r.ofSnapshots {
		return r.updates.At(id, r.SenderTime(now), smooth)
	}
	e := Entity{State: field.State{Values: make([]float64, 0, field.MaxWidth)}}
	if !r.Draw(r.View(now), id, &e) {
		return Pose{}, false
	}
	return Pose{e.Pos, e.Facing}, true
}

// All yields the id and pose of every avatar that [Receiver.At] knows at now.
func (r *Receiver) All(now time.Duration) iter.Seq2[uint64, Pose] {
	return func(yield func(uint64, Pose) bool) {
		if !r.ofSnapshots {
			r.updates.All(r.SenderTime(now))(func(id uint64, pose update.Pose) bool { return yield(id, pose) })
			return
		}
		e := Entity{State: field.State{Values: make([]float64, 0, field.MaxWidth)}}
		r.snapshots.Each(r.View(now).Time, &e, func() bool { return yield(e.ID, Pose{e.Pos, e.Facing}) })
	}
}

// View returns the view of snapshots to draw at now. Its time never goes back.
// Before the first snapshot, and after the sender's timeout, it shows nothing.
func (r *Receiver) View(now time.Duration) View { return r.snapshots.View(microseconds(now)) }

// Draw sets e to an entity as it is in a view, and reports whether it is there.
// It reuses e.Values.
func (r *Receiver) Draw(v View, id uint64, e *Entity) bool { return r.snapshots.Draw(v.Time, id, e) }

// Entities sets e to each entity in a view in turn, and yields its id.
func (r *Receiver) Entities(v View, e *Entity) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		r.snapshots.Each(v.Time, e, func() bool { return yield(e.ID) })
	}
}

// Classes returns the classes that a sender of snapshots declared, or nil until
// those have arrived. The caller must not change them.
func (r *Receiver) Classes() []Class { return r.snapshots.Classes() }
