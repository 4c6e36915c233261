// Package baseline holds the predictors that need no learning. To add one, give
// it a file here and a line in package predictor's table.
package baseline

import (
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// Fixed is the parameters of a baseline that has none.
type Fixed func(motion.Settings) motion.Predictor

// Validate implements [motion.Params].
func (Fixed) Validate() error { return nil }

// Start implements [motion.Params].
func (f Fixed) Start(set motion.Settings) motion.Predictor { return f(set) }

// Stateless returns the parameters of a predictor that all senders can share.
func Stateless(p motion.Predictor) Fixed {
	return func(motion.Settings) motion.Predictor { return p }
}

// Hold returns the baseline that sends the position alone.
func Hold() Fixed { return Stateless(hold{}) }

// Snapshot returns the baseline that sends the position whenever it changes.
func Snapshot() Fixed { return newSnapshot }

// DeadReckoning returns the baseline that sends the velocity too.
func DeadReckoning() Fixed { return Stateless(deadReckoning{}) }

// SecondOrder returns the baseline that sends the acceleration too, as in IEEE 1278.1.
func SecondOrder() Fixed { return Stateless(secondOrder{}) }

type hold struct{}

func (hold) Predict(*features.Avatar) motion.Motion { return motion.Motion{} }
func (hold) Traits() motion.Traits                  { return motion.Traits{} }

// snapshot is hold, but sends on every tick on which the avatar has moved by
// enough to show in a position step.
type snapshot struct {
	hold
	least  float64
	planar bool
	sent   []trace.Vec // by Index
}

func newSnapshot(set motion.Settings) motion.Predictor {
	if set.Rate > 0 {
		return hold{}
	}
	return &snapshot{least: set.PosStep() / 2, planar: set.Planar}
}

func (s *snapshot) Watch(a *features.Avatar) bool {
	sent := stateOf(&s.sent, a)
	pos := a.Now().Pos
	if s.planar {
		pos.Z = 0
	}
	d := pos.Sub(*sent)
	if len(a.Past()) > 1 && max(math.Abs(d.X), math.Abs(d.Y), math.Abs(d.Z)) < s.least {
		return false
	}
	*sent = pos
	return true
}

// stateOf returns a predictor's own state for an avatar. An Index is reused, so
// the state is stale when the avatar's past is a single sample.
func stateOf[State any](states *[]State, a *features.Avatar) *State {
	if n := int(a.Index) + 1; n > len(*states) {
		*states = append(*states, make([]State, n-len(*states))...)
	}
	return &(*states)[a.Index]
}

type deadReckoning struct{}

func (deadReckoning) Predict(a *features.Avatar) motion.Motion {
	return motion.Motion{Vel: motion.Velocity(a)}
}
func (deadReckoning) Traits() motion.Traits { return motion.Traits{Steps: motion.FineSteps()} }

type secondOrder struct{}

func (secondOrder) Predict(a *features.Avatar) motion.Motion {
	vel, accel := parabola(a)
	return motion.Motion{Vel: vel, Accel: accel}
}

func (secondOrder) Traits() motion.Traits {
	return motion.Traits{Steps: motion.FineSteps(update.AccelX, update.AccelY, update.AccelZ)}
}

// parabola returns an avatar's velocity and acceleration. With a look-ahead,
// they are those of the curve through the last step and the last position seen.
func parabola(a *features.Avatar) (vel, accel trace.Vec) {
	ahead, past := a.Ahead(), a.Past()
	if len(ahead) == 0 {
		return a.Velocity(), a.Acceleration()
	}
	chord := motion.Velocity(a)
	if len(past) < 2 {
		return chord, trace.Vec{}
	}
	now, before := a.Now(), past[len(past)-2]
	span := ahead[len(ahead)-1].T - now.T
	last := now.Pos.Sub(before.Pos).Scale(1 / (now.T - before.T))
	accel = chord.Sub(last).Scale(2 / (span + now.T - before.T))
	return chord.Sub(accel.Scale(span / 2)), accel
}
