package predictor

import (
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Kinematic is a family of simple rules, of which training picks the best.
// The zero value is dead reckoning. Times are seconds.
type Kinematic struct {
	Window     float64 `json:"window"`     // the velocity is a mean over this long; 0 for the last step
	Baseline   float64 `json:"baseline"`   // turn and acceleration compare velocities this far apart; at least a tick
	Shrink     float64 `json:"shrink"`     // share of the velocity left out
	Anticipate float64 `json:"anticipate"` // of acceleration added to the velocity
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

func (k *Kinematic) validate() error {
	return checkRanges(
		ranged{"window", k.Window, 0, 3600}, ranged{"baseline", k.Baseline, 0, 3600},
		ranged{"shrink", k.Shrink, -10, 10}, ranged{"anticipate", k.Anticipate, -3600, 3600},
		ranged{"turn", k.Turn, -10, 10}, ranged{"thrust", k.Thrust, -10, 10}, ranged{"fall", k.Fall, -10, 10},
		ranged{"damping", k.Damping, -1e4, 1e4}, ranged{"recent", k.Recent, -10, 10}, ranged{"coarseness", k.Coarser, 0, 100},
	)
}

type kinematic struct {
	Kinematic
	tick, lookahead float64
}

func (k *Kinematic) start(cfg Config) Predictor {
	return &kinematic{*k, cfg.Tick.Seconds(), cfg.Lookahead.Seconds()}
}

func (k *kinematic) Traits() Traits {
	var terms []wire.Term
	for term, used := range map[wire.Term]bool{
		wire.Turn: k.Turn != 0, wire.Thrust: k.Thrust != 0 || k.Damping != 0, wire.AccelZ: k.Fall != 0,
	} {
		if used {
			terms = append(terms, term)
		}
	}
	steps := FineSteps(terms...)
	steps.Shrink = k.Shrink
	steps.Vel *= 1 + k.Coarser
	for term := range steps.Terms {
		steps.Terms[term] *= (1 + k.Coarser) * (1 + k.Coarser)
	}
	return Traits{Needs: features.Needs{Memory: k.Window + k.Baseline + 2*k.tick}, Steps: steps, Eager: true}
}

func (k *kinematic) Predict(a *Avatar) Motion {
	window, apart := max(k.Window, k.tick), max(k.Baseline, k.tick)
	recent, known := a.MeanVelocity(k.lookahead-window, k.lookahead)
	before, compared := a.MeanVelocity(k.lookahead-apart-window, k.lookahead-apart)

	vel := reckonedVelocity(a)
	switch {
	case !known:
	case len(a.Ahead()) > 0:
		vel = vel.Add(recent.Sub(vel).Scale(k.Recent))
	case k.Window > 0:
		vel = recent
	}
	var m Motion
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
