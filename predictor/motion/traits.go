package motion

import (
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// Traits says what a predictor reads, and what its answers need on the wire.
type Traits struct {
	features.Needs
	Steps
	// Eager sends ahead of a fixed rate's timer when an avatar has set off or
	// stopped, and its replica is over a quarter of the threshold from it.
	Eager bool
}

// Steps says how finely a motion is sent. A step of 0 leaves that part out.
type Steps struct {
	// Vel is in thresholds per second.
	Vel float64 `json:"vel"`
	// Terms are in thresholds per second squared, and cubed for the twist.
	Terms [update.NumTerms]float64 `json:"terms"`

	// Shapes, if any, are those that every moving update chooses among.
	Shapes []update.Paces `json:"shapes,omitempty"`
	Beat   float32        `json:"beat,omitempty"`

	// Shrink is the share of an avatar's velocity that the predictor tends to
	// leave out. It is a hint that saves bits.
	Shrink float64 `json:"shrink,omitempty"`
}

// FineSteps returns steps for a velocity and the given terms, fine enough that
// a steady straight line holds for the default heartbeat, and a curve for a second.
func FineSteps(terms ...update.Term) Steps {
	s := Steps{Vel: 0.25}
	for _, term := range terms {
		s.Terms[term] = 0.5
	}
	return s
}

// Format returns the wire format for these steps.
func (s Steps) Format(set Settings) update.Format {
	f := update.Format{
		PosStep: set.PosStep(),
		VelStep: float32(s.Vel * set.Threshold),
		Planar:  set.Planar,
		Tick:    uint32(set.Tick.Microseconds()),
		Timeout: uint32(set.Timeout().Milliseconds()),
		Carry:   uint8(min(max(math.Round(128*(1-s.Shrink)), 0), 255)),
		Shapes:  update.ShapeTable{Count: uint8(min(len(s.Shapes), 255))},
	}
	if set.AngleThreshold > 0 { // a step is at most half of it
		f.FacingBits = uint8(math.Ceil(math.Log2(4 * math.Pi / set.AngleThreshold)))
	}
	copy(f.Shapes.Paces[:], s.Shapes)
	if len(s.Shapes) > 0 {
		f.Shapes.Beat = s.Beat
	}
	for term, step := range s.Terms {
		f.TermSteps[term] = float32(step * set.Threshold)
	}
	if set.Planar {
		f.TermSteps[update.AccelZ] = 0
	}
	return f
}

// TraitsOf returns the traits of any predictor.
func TraitsOf(p Predictor) Traits {
	if d, ok := p.(Describer); ok {
		return d.Traits()
	}
	return Traits{
		Needs: features.Needs{Memory: 2},
		Steps: FineSteps(update.AccelX, update.AccelY, update.AccelZ, update.Thrust, update.Turn, update.Twist),
	}
}
