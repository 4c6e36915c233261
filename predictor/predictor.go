package predictor

import (
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

type (
	// A Vec is a position or a velocity in the game's own unit, with z up.
	Vec = trace.Vec
	// An Observation is what the game knows of one avatar on one tick.
	Observation = features.Observation
	// An Avatar is one avatar's recent past and surroundings.
	Avatar = features.Avatar
	// A Motion says how an avatar will move on from where it is.
	Motion = wire.Motion
)

// A Predictor says how an avatar will move. A sender asks only when an update
// is due, and not about an avatar that stands still, which it sends at rest.
// A bad answer, NaN included, costs traffic and nothing else.
//
// A Predictor may also be a [Describer] and a [Watcher].
type Predictor interface {
	Predict(*Avatar) Motion
}

// A Describer is a predictor that states its traits. Any other gets two seconds
// of history, no neighbours, and every term of a [Motion] on the wire.
type Describer interface {
	Traits() Traits
}

// A Watcher is a predictor that is shown every avatar on every tick, before any
// prediction. Returning true sends an update now.
type Watcher interface {
	Watch(*Avatar) (due bool)
}

// Traits says what a predictor reads, and what its answers need on the wire.
type Traits struct {
	features.Needs
	Steps
	// Eager sends ahead of a fixed rate's timer when an avatar has set off or
	// stopped, and its replica is a quarter of the threshold off for that.
	Eager bool
}

// Steps says how finely a motion is sent. A step of 0 leaves that part out.
type Steps struct {
	// Vel is in thresholds per second.
	Vel float64 `json:"vel"`
	// Terms are in thresholds per second squared, and cubed for [wire.Twist].
	Terms [wire.NumTerms]float64 `json:"terms"`

	// Shapes, if any, are those that every moving update chooses among.
	Shapes []wire.Paces `json:"shapes,omitempty"`
	Beat   float32      `json:"beat,omitempty"`

	// Shrink is the share of an avatar's velocity that the predictor tends to
	// leave out. It is a hint that saves bits.
	Shrink float64 `json:"shrink,omitempty"`
}

// FineSteps returns steps for a velocity and the given terms, fine enough that
// a steady straight line holds for the default heartbeat, and a curve for a second.
func FineSteps(terms ...wire.Term) Steps {
	s := Steps{Vel: 0.25}
	for _, term := range terms {
		s.Terms[term] = 0.5
	}
	return s
}

// posSteps is the number of position steps in a threshold.
const posSteps = 16

// Format returns the wire format for these steps under a complete configuration.
func (s Steps) Format(cfg Config) wire.Format {
	f := wire.Format{
		PosStep: cfg.Threshold / posSteps,
		VelStep: float32(s.Vel * cfg.Threshold),
		Planar:  cfg.Planar,
		Tick:    uint32(cfg.Tick.Microseconds()),
		Timeout: uint32(cfg.timeout().Milliseconds()),
		Carry:   uint8(min(max(math.Round(128*(1-s.Shrink)), 0), 255)),
		Shapes:  wire.ShapeTable{Count: uint8(min(len(s.Shapes), 255))},

		FacingBits: facingBits(cfg.AngleThreshold),
	}
	if copy(f.Shapes.Paces[:], s.Shapes) > 0 {
		f.Shapes.Beat = s.Beat
	}
	for term, step := range s.Terms {
		f.TermSteps[term] = float32(step * cfg.Threshold)
	}
	if cfg.Planar {
		f.TermSteps[wire.AccelZ] = 0
	}
	return f
}

func traitsOf(p Predictor) Traits {
	if d, ok := p.(Describer); ok {
		return d.Traits()
	}
	return Traits{
		Needs: features.Needs{Memory: 2},
		Steps: FineSteps(wire.AccelX, wire.AccelY, wire.AccelZ, wire.Thrust, wire.Turn, wire.Twist),
	}
}
