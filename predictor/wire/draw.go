package wire

import (
	"iter"
	"time"
)

// At returns an avatar's pose at now, smoothed if the receiver smooths. It
// reports false for an avatar that is unknown, removed or timed out.
func (r *Receiver) At(id uint64, now time.Duration) (Pose, bool) {
	return r.current.pose(id, microseconds(now), true)
}

// Exact is [Receiver.At] without smoothing: the pose that the error bound is about.
func (r *Receiver) Exact(id uint64, now time.Duration) (Pose, bool) {
	return r.current.pose(id, microseconds(now), false)
}

// All yields the id and pose of every avatar that [Receiver.At] knows at now.
func (r *Receiver) All(now time.Duration) iter.Seq2[uint64, Pose] {
	now = microseconds(now)
	return func(yield func(uint64, Pose) bool) {
		for place := 0; ; {
			id, pose, next, ok := r.current.nextPose(place, now)
			if !ok || !yield(id, pose) {
				return
			}
			place = next
		}
	}
}

// View returns the view of snapshots to draw at now. Its time never goes back.
// Before the first snapshot, and after the sender's timeout, it shows nothing.
func (r *Receiver) View(now time.Duration) View { return r.snapshots.View(microseconds(now)) }

// Draw sets e to an entity as it is in a view, and reports whether it is there. It reuses e.Values.
//
// Each value lies between two that were sent. Only a position is carried on past the
// newest snapshot, for 100 ms or the time between two snapshots, whichever is longer.
func (r *Receiver) Draw(v View, id uint64, e *Entity) bool { return r.snapshots.Draw(v.Time, id, e) }

// Entities sets e to each entity in a view in turn, and yields its id.
func (r *Receiver) Entities(v View, e *Entity) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		r.snapshots.Each(v.Time, e, func() bool { return yield(e.ID) })
	}
}

// Newest sets e to the newest state of an entity that has arrived, exactly as it was sent, and
// returns its time on the sender's clock. A client corrects its prediction of its own player by it.
func (r *Receiver) Newest(id uint64, e *Entity) (time.Duration, bool) {
	return r.snapshots.Newest(id, e)
}

// Events yields what has happened between the last call and a view: first the entities that have
// appeared, then the messages, then the entities that have gone. Call it once a frame, before drawing.
//
// An entity that lived only between two calls both appears and goes. To draw it, give a view the event's Time.
// One that changes its class goes, and then appears. If the loop is left early, the rest come with the next call.
func (r *Receiver) Events(v View) iter.Seq[Event] {
	return func(yield func(Event) bool) { r.snapshots.Events(v.Time, yield) }
}

// Classes returns the classes that a sender of snapshots declared, or nil until
// those have arrived. The caller must not change them.
func (r *Receiver) Classes() []Class { return r.snapshots.Classes() }
