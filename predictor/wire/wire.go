package wire

import (
	"github.com/mlreckon/mlreckon/internal/connection"
	"github.com/mlreckon/mlreckon/internal/update"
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
)

// A Vec is a position or a velocity, with z up. Any struct type with these
// fields can be assigned to it and from it.
type Vec = struct{ X, Y, Z float64 }

// A Pose is where an avatar is and where it looks.
type Pose struct {
	Pos    Vec
	Facing float64 // radians in [-π, π]; NaN if it is not replicated or not known
}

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
