package wire

import (
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/receiver"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// ReceiverOptions configures a [Receiver]. The zero value is a good default.
type ReceiverOptions struct {
	// ViewDelay fixes how far behind the arriving snapshots the receiver draws. By default that
	// adapts to the jitter and loss. If it is over 60 snapshots, every packet gives an error that says so.
	ViewDelay time.Duration
	// MaxViewDelay caps the delay that adapts. A snapshot that comes later than that is extrapolated to.
	MaxViewDelay time.Duration
	// Smoothing, for threshold updates, is how long a replica takes to blend from its old trajectory
	// to a new one. It hides corrections, at the price of error past the
	// sender's threshold. A teleport is never blended.
	Smoothing time.Duration
}

// A Receiver keeps a replica of each avatar that one sender tells it about.
//
// Every now is a reading of the client's own steady clock, from any origin.
// The receiver works out how that relates to the sender's.
//
// Apply, AppendAck, AddModel and Events must not run at the same time as any other method.
// The rest only read, and may run together. Nothing allocates once the most
// avatars ever held has stopped growing.
type Receiver struct {
	snapshots snapshotReceiver
	updates   updateReceiver
	// current is the one of the two that the connection is for. Until a packet has shown that, neither has anything.
	current        replicator
	packets, bytes int64
}

// A replicator is a receiver's share of one kind of replication. Its times are whole microseconds.
type replicator interface {
	Started() bool
	Apply(now time.Duration, packet []byte) error
	AppendAck(buf []byte, now time.Duration) []byte
	SenderTime(now time.Duration) time.Duration
	Stats(now time.Duration) Stats
	pose(id uint64, now time.Duration, smooth bool) (Pose, bool)
	// nextPose returns the first pose from a place on, and the place after it.
	nextPose(place int, now time.Duration) (id uint64, pose Pose, next int, ok bool)
}

// NewReceiver returns a receiver for one connection.
func NewReceiver(opts ReceiverOptions) *Receiver {
	r := &Receiver{}
	r.updates.replicas = update.NewReceiver(&r.updates.Inbound, microseconds(opts.Smoothing))
	r.snapshots.Receiver = receiver.New(receiver.Options{
		ViewDelay: microseconds(max(opts.ViewDelay, 0)), MaxViewDelay: microseconds(max(opts.MaxViewDelay, 0)),
	})
	r.current = &r.updates
	return r
}

func microseconds(d time.Duration) time.Duration { return d.Truncate(time.Microsecond) }

// Apply takes in a packet that arrived at now. Packets may be lost, repeated or
// out of order. A packet that gives an error changes nothing that is drawn.
func (r *Receiver) Apply(now time.Duration, bytes []byte) error {
	kind, err := r.kindOf(bytes)
	if err != nil {
		return err
	}
	if r.current.Started() && kind != r.current {
		return ErrOtherConnection
	}
	r.current = kind
	if err := kind.Apply(microseconds(now), bytes); err != nil {
		return err
	}
	r.packets++
	r.bytes += int64(len(bytes))
	return nil
}

func (r *Receiver) kindOf(bytes []byte) (replicator, error) {
	switch version, ok := connection.Version(bytes); {
	case !ok || len(bytes) > MaxPacket:
		return nil, ErrMalformed
	case version == update.Version:
		return &r.updates, nil
	case packet.IsOurs(version):
		return &r.snapshots, nil
	default:
		return nil, fmt.Errorf("wire: packet has format version %d, and this receiver reads versions %d and %d: build the server and its clients from one release",
			version, update.Version, packet.Version)
	}
}

// AppendAck appends the bytes to send back to the sender, or nothing if no
// packet has arrived since the last call. Call it at least once a frame.
func (r *Receiver) AppendAck(buf []byte, now time.Duration) []byte {
	return r.current.AppendAck(buf, microseconds(now))
}

// AddModel gives the receiver an entropy model's client file, so that the sender
// need not send it. It returns the model's ID. Acks tell the sender of the last eight.
func (r *Receiver) AddModel(file []byte) (id uint32, err error) {
	id, err = r.snapshots.AddModel(file)
	if err != nil {
		return 0, fmt.Errorf("wire: %w", err)
	}
	return id, nil
}

// Stats returns the figures for a dashboard, as they are at now.
func (r *Receiver) Stats(now time.Duration) Stats {
	stats := r.current.Stats(microseconds(now))
	stats.Packets, stats.Bytes = r.packets, r.bytes
	return stats
}

// SenderTime returns the receiver's estimate of the sender's clock at now, less
// any look-ahead that the sender runs behind by. It needs a packet to mean anything.
func (r *Receiver) SenderTime(now time.Duration) time.Duration {
	return r.current.SenderTime(microseconds(now))
}
