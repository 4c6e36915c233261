package wire

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/receiver"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// A snapshotReceiver is the [replicator] of snapshots.
type snapshotReceiver struct{ *receiver.Receiver }

func (r *snapshotReceiver) pose(id uint64, now time.Duration, _ bool) (Pose, bool) {
	var values [field.MaxWidth]float64
	e := Entity{State: field.State{Values: values[:0]}}
	if !r.Draw(r.View(now).Time, id, &e) {
		return Pose{}, false
	}
	return Pose{e.Pos, e.Facing}, true
}

func (r *snapshotReceiver) nextPose(place int, now time.Duration) (id uint64, pose Pose, next int, ok bool) {
	var values [field.MaxWidth]float64
	e := Entity{State: field.State{Values: values[:0]}}
	next, ok = r.Next(r.View(now).Time, place, &e)
	return e.ID, Pose{e.Pos, e.Facing}, next, ok
}

// An updateReceiver is the [replicator] of threshold updates.
type updateReceiver struct {
	connection.Inbound
	replicas *update.Receiver
}

func (r *updateReceiver) Apply(now time.Duration, packet []byte) error {
	return r.replicas.Apply(now, packet)
}

func (r *updateReceiver) Stats(time.Duration) Stats { return r.Inbound.Stats() }

func (r *updateReceiver) pose(id uint64, now time.Duration, smooth bool) (Pose, bool) {
	return r.replicas.At(id, r.SenderTime(now), smooth)
}

func (r *updateReceiver) nextPose(place int, now time.Duration) (id uint64, pose Pose, next int, ok bool) {
	return r.replicas.Next(r.SenderTime(now), place)
}
