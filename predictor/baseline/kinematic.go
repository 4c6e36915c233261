package baseline

import (
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
)

// Kinematic is a family of simple rules, of which training picks the best.
// The zero value is dead reckoning. Times are seconds.
type Kinematic struct {
	Window     float64 `json:"window"`     // the velocity is a mean over this long; 0 for the last step
	Apart      float64 `json:"baseline"`   // turn and acceleration compare velocities this far apart; at least a tick
	Shrink     float64 `json:"shrink"`     // share of the velocity left out
	Anticipate float64 `json:"anticipate"` // the velocity gains this many seconds of acceleration
	Turn       float64 `json:"turn"`       // share of the turn rate that goes on
	Thrust     float64 `json:"thrust"`     // share of the change of speed that goes on
	Fall       float64 `json:"fall"`       // share of the vertical acceleration that goes on
	Damping    float64 `json:"damping"`    // share of the speed lost each second
	// Recent says how to use a look-ahead: 0 aims at its last position, and 1
	// takes the velocity there.
	Recent float64 `json:"recent"`
	// Coarser widens the steps in which the motion is sent, by this share of them.
	Coarser float64 `json:"coarser"`
}

// NewKinematic returns the rule untuned: a steady turn.
func NewKinematic() *Kinematic { return &Kinematic{Turn: 1} }

// Dials implements [motion.Tunable].
func (k *Kinematic) Dials(set motion.Settings) (dials []motion.Dial) {
	tick := set.Tick.Seconds()
	if set.Lookahead > 0 {
		dials = append(dials, motion.Try(&k.Recent, 1, 0, 0.25, 0.5, 0.75, 1))
	}
	dials = append(dials,
		motion.Try(&k.Turn, 1, 0, 0.25, 0.5, 0.75, 1),
		motion.Try(&k.Anticipate, tick, -0.2, 0, 0.2, 0.5, 1),
		motion.Try(&k.Shrink, 1, 0, 0.03, 0.08, 0.15, 0.25),
		motion.Try(&k.Thrust, 1, 0, 0.2, 0.5),
		motion.Try(&k.Apart, tick, 0, 2, 4),
		motion.Try(&k.Damping, 1/tick, 0, 0.01, 0.04, 0.15),
		motion.Try(&k.Window, tick, 0, 2, 3),
		motion.Try(&k.Coarser, 1, 0, 1, 2),
	)
	if !set.Planar {
		dials = append(dials, motion.Try(&k.Fall, 1, 0, 0.25, 0.5, 1))
	}
	return dials
}

// Validate implements [motion.Params].
func (k *Kinematic) Validate() error {
	return motion.Check(
		motion.Within("window", k.Window, 0, 3600), motion.Within("baseline", k.Apart, 0, 3600),
		motion.Within("shrink", k.Shrink, -10, 10), motion.Within("anticipate", k.Anticipate, -3600, 3600),
		motion.Within("turn", k.Turn, -10, 10), motion.Within("thrust", k.Thrust, -10, 10), motion.Within("fall", k.Fall, -10, 10),
		motion.Within("damping", k.Damping, -1e4, 1e4), motion.Within("recent", k.Recent, -10, 10), motion.Within("coarseness", k.Coarser, 0, 100),
	)
}

type kinematic struct {
	Kinematic
	tick, lookahead float64
}

// Start implements [motion.Params].
func (k *Kinematic) Start(set motion.Settings) motion.Predictor {
	return &kinematic{*k, set.Tick.Seconds(), set.Lookahead.Seconds()}
}

func (k *kinematic) Traits() motion.Traits {
	var terms []update.Term
	for term, used := range map[update.Term]bool{
		update.Turn: k.Turn != 0, update.Thrust: k.Thrust != 0 || k.Damping != 0, update.AccelZ: k.Fall != 0,
	} {
		if used {
			terms = append(terms, term)
		}
	}
	steps := motion.FineSteps(terms...)
	steps.Shrink = k.Shrink
	steps.Vel *= 1 + k.Coarser
	for term := range steps.Terms {
		steps.Terms[term] *= (1 + k.Coarser) * (1 + k.Coarser)
	}
	return motion.Traits{Needs: features.Needs{Memory: k.Window + k.Apart + 2*k.tick}, Steps: steps, Eager: true}
}

func (k *kinematic) Predict(a *features.Avatar) motion.Motion {
	window, apart := max(k.Window, k.tick), max(k.Apart, k.tick)
	recent, known := a.MeanVelocity(k.lookahead-window, k.lookahead)
	before, compared := a.MeanVelocity(k.lookahead-apart-window, k.lookahead-apart)

	vel := motion.Velocity(a)
	switch {
	case !known:
	case len(a.Ahead()) > 0:
		vel = vel.Add(recent.Sub(vel).Scale(k.Recent))
	case k.Window > 0:
		vel = recent
	}
	var m motion.Motion
	if known && compared {
		accel := recent.Sub(before).Scale(1 / apart)
		vel = vel.Add(accel.Scale(k.Anticipate))
		m.Thrust = k.Thrust * (recent.Flat().Norm() - before.Flat().Norm()) / apart
		m.Accel.Z = k.Fall * accel.Z
		// More than a right angle is a reversal, which does not go on.
		if along := before.X*recent.X + before.Y*recent.Y; along > 0 && k.Turn != 0 {
			m.Turn = k.Turn * math.Atan2(before.X*recent.Y-before.Y*recent.X, along) / apart
		}
	}
	vel = vel.Scale(1 - k.Shrink)
	m.Vel = vel
	m.Thrust -= k.Damping * vel.Flat().Norm()
	return m
}
