package predictor

import (
	"math"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

// hold sends the position alone.
type hold struct{}

func (hold) Predict(*Avatar) Motion { return Motion{} }
func (hold) Traits() Traits         { return Traits{} }

// snapshot is hold, but sends on every tick on which the avatar has moved by
// enough to show in a position step.
type snapshot struct {
	hold
	least  float64
	planar bool
	sent   []Vec // by Index
}

func newSnapshot(cfg Config) Predictor {
	if cfg.Rate > 0 {
		return hold{}
	}
	return &snapshot{least: cfg.Threshold / posSteps / 2, planar: cfg.Planar}
}

func (s *snapshot) Watch(a *Avatar) bool {
	sent, pos := stateOf(&s.sent, a), a.Now().Pos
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
func stateOf[State any](states *[]State, a *Avatar) *State {
	if n := int(a.Index) + 1; n > len(*states) {
		*states = append(*states, make([]State, n-len(*states))...)
	}
	return &(*states)[a.Index]
}

// deadReckoning sends the velocity. With a look-ahead, it aims at the last
// position that it has seen.
type deadReckoning struct{}

func (deadReckoning) Predict(a *Avatar) Motion { return Motion{Vel: reckonedVelocity(a)} }
func (deadReckoning) Traits() Traits           { return Traits{Steps: FineSteps()} }

func reckonedVelocity(a *Avatar) Vec {
	if ahead := a.Ahead(); len(ahead) > 0 {
		now, last := a.Now(), ahead[len(ahead)-1]
		return last.Pos.Sub(now.Pos).Scale(1 / (last.T - now.T))
	}
	return a.Velocity()
}

// secondOrder sends the acceleration too, as in IEEE 1278.1.
type secondOrder struct{}

func (secondOrder) Predict(a *Avatar) Motion {
	vel, accel := parabola(a)
	return Motion{Vel: vel, Accel: accel}
}

func (secondOrder) Traits() Traits {
	return Traits{Steps: FineSteps(wire.AccelX, wire.AccelY, wire.AccelZ)}
}

// parabola returns an avatar's velocity and acceleration. With a look-ahead,
// they are those of the curve through the last step and the last position seen.
func parabola(a *Avatar) (vel, accel Vec) {
	ahead, past := a.Ahead(), a.Past()
	if len(ahead) == 0 {
		return a.Velocity(), a.Acceleration()
	}
	chord := reckonedVelocity(a)
	if len(past) < 2 {
		return chord, Vec{}
	}
	now, before := a.Now(), past[len(past)-2]
	span := ahead[len(ahead)-1].T - now.T
	last := now.Pos.Sub(before.Pos).Scale(1 / (now.T - before.T))
	accel = chord.Sub(last).Scale(2 / (span + now.T - before.T))
	return chord.Sub(accel.Scale(span / 2)), accel
}
