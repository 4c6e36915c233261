package wire

import (
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/receiver"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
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
	ErrNoBase          = receiver.ErrNoBase
	ErrNoModel         = receiver.ErrNoModel
	ErrUnread          = receiver.ErrUnread
)

// A Vec is a position or a velocity, with z up unless the sender names other axes. Any struct type with these
// fields can be assigned to it and from it.
type Vec = struct{ X, Y, Z float64 }

// A Pose is where an avatar is and where it looks.
type Pose struct {
	Pos    Vec
	Facing float64 // radians in [-π, π], or the engine's yaw; NaN if it is not replicated or not known
}

// An Entity is all that snapshots carry of one avatar. Its members are:
//
//	ID        uint64
//	Class     int        its place in [Receiver.Classes]
//	Pos, Vel  Vec        the fields pos and vel, or zero
//	Facing    float64    the field facing, or NaN
//	Rotation  struct{ X, Y, Z, W float64 }
//	Values    []float64  the other fields, in declared order; NaN for one that is for the owner only, unless this client owns it
type Entity = replica.Entity

// A View names exactly what a receiver drew, so that its sender can rewind to that. Its members are:
//
//	Time     time.Duration  the view time, on the sender's clock
//	Newest   uint16         the sequence number of the newest packet that had been decoded
//	Arrived  uint64         which packets before it had, in a code of the sender's
//
// AppendBinary and UnmarshalBinary turn a view into 18 bytes and back.
type View = replica.View

// An Event is something that a view has reached. Its members are:
//
//	Kind   EventKind
//	Time   time.Duration  of its snapshot, on the sender's clock
//	ID     uint64         of the entity that appeared or went
//	Class  int            likewise
//	Data   []byte         of a message; valid until the next packet is applied
type Event = receiver.Event

// An EventKind says what an [Event] is.
type EventKind = receiver.EventKind

// The kinds of [Event].
const (
	Appeared = receiver.Appeared // an entity spawned, or came into view
	Went     = receiver.Went     // it was removed, left the view or timed out
	Message  = receiver.Message  // the server sent some bytes
)

// A Class is a sort of entity. Its members are:
//
//	Name    string
//	Fields  []Field  each with a Name, a Kind, a Step and OwnerOnly
//	Weight  float64  always 0, as only the sender knows it
type Class = field.Class

// Stats holds a receiver's figures for a dashboard. Its members are:
//
//	Packets, Bytes  int64          totals of what was applied without an error
//	RoundTrip       time.Duration  as the sender last measured it
//	Loss            float64        the share of the last few seconds' packets that have not arrived
//
// The rest are 0 for threshold updates:
//
//	ViewDelay  time.Duration  how far what is drawn is behind the sender's present
//	Backlog    int            snapshots that have arrived and are not yet drawn
//	Stalled    bool           the view is past the newest snapshot
//	Stalls     int64          how often it has been
//	OverDelta  float64        as the sender last reported it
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
