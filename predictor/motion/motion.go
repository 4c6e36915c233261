// Package motion is the interface between a sender of threshold updates and its
// predictor. Package predictor has the same names for the types that most
// predictors need.
package motion

import (
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/trace"
)

// A Motion says how an avatar moves on from where it is. The zero Motion is at
// rest, and Vel alone is dead reckoning. Its fields, with times in seconds:
//
//	Vel     the velocity
//	Accel   a constant acceleration, along the world's axes
//	Thrust  the change of planar speed per second; braking ends at rest
//	Turn    of the planar velocity, in radians per second from +x towards +y
//	Twist   the change of Turn per second
type Motion = update.Motion

// A Predictor says how an avatar will move. A sender asks only when an update
// is due, and not about an avatar that stands still, which it sends at rest.
// A bad answer, NaN included, costs traffic and nothing else.
//
// A Predictor may also be a [Describer] and a [Watcher].
type Predictor interface {
	Predict(*features.Avatar) Motion
}

// A Describer is a predictor that states its traits. Any other gets two seconds
// of history, no neighbours, and every term of a [Motion] on the wire.
type Describer interface {
	Traits() Traits
}

// A Watcher is a predictor that is shown every avatar on every tick, before any
// prediction. Returning true sends an update now.
type Watcher interface {
	Watch(*features.Avatar) (due bool)
}

// Ask returns a predictor's answer, or rest for an avatar that stands still.
func Ask(p Predictor, a *features.Avatar) Motion {
	if a.Still() {
		return Motion{}
	}
	return p.Predict(a)
}

// Velocity returns what dead reckoning sends: the avatar's velocity or, with a
// look-ahead, the one that leads to the last position seen.
func Velocity(a *features.Avatar) trace.Vec {
	if ahead := a.Ahead(); len(ahead) > 0 {
		now, last := a.Now(), ahead[len(ahead)-1]
		return last.Pos.Sub(now.Pos).Scale(1 / (last.T - now.T))
	}
	return a.Velocity()
}
