package wire

import (
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// Sizes in bytes.
const (
	MinPacket = connection.MinPacket // any one update fits in a packet of this size
	MaxPacket = connection.MaxPacket
	MaxAck    = connection.MaxAck
)

// Errors of [Receiver.Apply].
var (
	ErrMalformed       = connection.ErrMalformed
	ErrNoFormat        = connection.ErrNoFormat
	ErrOtherConnection = connection.ErrOtherConnection
	ErrNoBase          = snapshot.ErrNoBase
)

// A Vec is a position or a velocity, with z up. Any struct type with these
// fields can be assigned to it and from it.
type Vec = struct{ X, Y, Z float64 }

// A Pose is where an avatar is and where it looks.
type Pose struct {
	Pos    Vec
	Facing float64 // radians in [-π, π]; NaN if it is not replicated or not known
}

// An Entity is all that snapshots carry of one avatar. Its members are:
//
//	ID        uint64
//	Class     int        its place in [Receiver.Classes]
//	Pos, Vel  Vec        the fields pos and vel, or zero
//	Facing    float64    the field facing in radians, or NaN
//	Rotation  struct{ X, Y, Z, W float64 }
//	Values    []float64  the other fields, in declared order
type Entity = snapshot.Entity

// A View names exactly what a receiver drew, so that its sender can rewind to
// that. Time is the view time, on the sender's clock. AppendBinary and
// UnmarshalBinary turn a view into 18 bytes and back.
type View = snapshot.View

// A Class is a sort of entity, with a Name and its Fields.
type Class = field.Class

// Stats holds a receiver's figures for a dashboard: Packets, Bytes, RoundTrip and
// Loss, and for snapshots ViewDelay, Backlog, Stalled, Stalls and OverDelta.
type Stats = connection.ReceiverStats

// The terms of a motion, which a predictor's traits may name.
const (
	AccelX = update.AccelX
	AccelY = update.AccelY
	AccelZ = update.AccelZ
	Thrust = update.Thrust
	Turn   = update.Turn
	Twist  = update.Twist
)

// Sequence returns the sequence number of a packet, for a game that
// acknowledges packets in its own way. It returns 0 for too few bytes.
func Sequence(packet []byte) uint16 { return connection.Number(packet) }
