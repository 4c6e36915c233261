package wire

import (
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// ReceiverOptions configures a [Receiver]. The zero value is a good default.
type ReceiverOptions struct {
	// ViewDelay fixes how far behind the arriving snapshots the receiver draws.
	// By default that adapts to the jitter and loss.
	ViewDelay time.Duration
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
// Apply and AppendAck must not run at the same time as any other method. The
// rest only read, and may run together. Nothing allocates once the most
// avatars ever held has stopped growing.
type Receiver struct {
	conn           connection.Inbound
	updates        *update.Receiver
	snapshots      *snapshot.Receiver
	ofSnapshots    bool // the connection is
	packets, bytes int64
}

// NewReceiver returns a receiver for one connection.
func NewReceiver(opts ReceiverOptions) *Receiver {
	r := &Receiver{}
	r.updates = update.NewReceiver(&r.conn, microseconds(opts.Smoothing))
	r.snapshots = snapshot.NewReceiver(&r.conn, microseconds(max(opts.ViewDelay, 0)))
	return r
}

func microseconds(d time.Duration) time.Duration { return d.Truncate(time.Microsecond) }

// Apply takes in a packet that arrived at now. Packets may be lost, repeated or
// out of order. A packet that gives an error changes nothing that is drawn.
func (r *Receiver) Apply(now time.Duration, packet []byte) error {
	version, ok := connection.Version(packet)
	if !ok || len(packet) > MaxPacket {
		return ErrMalformed
	}
	var err error
	switch isSnapshot := version == snapshot.Version; {
	case version != update.Version && !isSnapshot:
		return fmt.Errorf("wire: packet has format version %d, and this receiver reads versions %d and %d", version, update.Version, snapshot.Version)
	case r.conn.Started() && isSnapshot != r.ofSnapshots:
		return ErrOtherConnection
	case isSnapshot:
		r.ofSnapshots, err = true, r.snapshots.Apply(microseconds(now), packet)
	default:
		r.ofSnapshots, err = false, r.updates.Apply(microseconds(now), packet)
	}
	if err == nil {
		r.packets, r.bytes = r.packets+1, r.bytes+int64(len(packet))
	}
	return err
}

// AppendAck appends the bytes to send back to the sender, or nothing if no
// packet has arrived since the last call. Call it at least once a frame.
func (r *Receiver) AppendAck(buf []byte, now time.Duration) []byte {
	if r.ofSnapshots {
		return r.snapshots.AppendAck(buf, microseconds(now))
	}
	return r.conn.AppendAck(buf, microseconds(now))
}

// AddModel gives the receiver an entropy model's client file, so that the sender
// need not send it. It returns the model's ID.
func (r *Receiver) AddModel(file []byte) (id uint32, err error) {
	if err := r.snapshots.AddModel(file); err != nil {
		return 0, fmt.Errorf("wire: %w", err)
	}
	return r.snapshots.ModelID(), nil
}

// Stats returns the figures for a dashboard, as they are at now.
func (r *Receiver) Stats(now time.Duration) Stats {
	stats := r.conn.Stats()
	stats.Packets, stats.Bytes = r.packets, r.bytes
	r.snapshots.Stats(microseconds(now), &stats)
	return stats
}

// SenderTime returns the receiver's estimate of the sender's clock at now, less
// any look-ahead that the sender runs behind by. It needs a packet to mean anything.
func (r *Receiver) SenderTime(now time.Duration) time.Duration {
	return r.conn.SenderTime(microseconds(now))
}
