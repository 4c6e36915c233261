package features

import (
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// Bounded reports whether each part of a vector is a number within ±limit.
func Bounded(v trace.Vec, limit float64) bool {
	return math.Abs(v.X) <= limit && math.Abs(v.Y) <= limit && math.Abs(v.Z) <= limit
}

// InBounds reports whether an observation's position and any velocity are [Bounded], and its facing is not infinite.
func InBounds(o *Observation, limit float64) bool {
	return Bounded(o.Pos, limit) && (!o.HasVel || Bounded(o.Vel, limit)) && !math.IsInf(o.Facing, 0)
}
