package wire

import (
	"fmt"
	"iter"
	"time"

	"github.com/mlreckon/mlreckon/internal/connection"
	"github.com/mlreckon/mlreckon/internal/update"
)

// ReceiverOptions configures a [Receiver]. The zero value is a good default.
type ReceiverOptions struct {
	// Smoothing is how long a replica takes to blend from its old trajectory
	// to a new one. It hides corrections, at the price of error past the
	// sender's threshold. A teleport is never blended.
	Smoothing time.Duration
}

// A Receiver keeps a replica of each avatar that one sender tells it about.
//
// Every now is a reading of the client's own steady clock, from any origin.
// The receiver works out how that relates to the sender's.
//
// Apply and AppendAck must not run at the same time as any other method. The
// rest only read, and may run together. Nothing allocates once the most
// avatars ever held has stopped growing.
type Receiver struct {
	conn    connection.Inbound
	updates *update.Receiver
}

// NewReceiver returns a receiver for one connection.
func NewReceiver(opts ReceiverOptions) *Receiver {
	r := &Receiver{}
	r.updates = update.NewReceiver(&r.conn, microseconds(opts.Smoothing))
	return r
}

func microseconds(d time.Duration) time.Duration { return d.Truncate(time.Microsecond) }

// Apply takes in a packet that arrived at now. Packets may be lost, repeated or
// out of order. A packet that gives an error changes nothing that is drawn.
func (r *Receiver) Apply(now time.Duration, packet []byte) error {
	switch version, ok := connection.Version(packet); {
	case !ok || len(packet) > MaxPacket:
		return ErrMalformed
	case version == update.Version:
		return r.updates.Apply(microseconds(now), packet)
	default:
		return fmt.Errorf("wire: packet has format version %d, and this receiver reads version %d", version, update.Version)
	}
}

// AppendAck appends the bytes to send back to the sender, or nothing if no
// packet has arrived since the last call. Call it at least once a frame.
func (r *Receiver) AppendAck(buf []byte, now time.Duration) []byte {
	return r.conn.AppendAck(buf, microseconds(now))
}

// At returns an avatar's pose at now, smoothed if the receiver smooths. It
// reports false for an avatar that is unknown, removed or timed out.
func (r *Receiver) At(id uint64, now time.Duration) (Pose, bool) {
	return r.updates.At(id, r.SenderTime(now), true)
}

// Exact is [Receiver.At] without smoothing: the pose that the error bound is about.
func (r *Receiver) Exact(id uint64, now time.Duration) (Pose, bool) {
	return r.updates.At(id, r.SenderTime(now), false)
}

// All yields the id and pose of every avatar that [Receiver.At] knows at now.
func (r *Receiver) All(now time.Duration) iter.Seq2[uint64, Pose] {
	return func(yield func(uint64, Pose) bool) {
		for id, pose := range r.updates.All(r.SenderTime(now)) {
			if !yield(id, pose) {
				return
			}
		}
	}
}

// SenderTime returns the receiver's estimate of the sender's clock at now, less
// any look-ahead that the sender runs behind by. It needs a packet to mean anything.
func (r *Receiver) SenderTime(now time.Duration) time.Duration {
	return r.conn.SenderTime(microseconds(now))
}
