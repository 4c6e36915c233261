// Package learned holds lead and path, the predictors that are trained for traffic.
package learned

import (
	"errors"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// A Model is a network that corrects dead
// reckoning so that an update lasts as long as it can. The lead model chooses
// only the velocity. The path model also picks one of a few learned shapes.
type Model struct {
	Features features.Motion  `json:"features"`
	Scaler   *nn.Standardiser `json:"scaler"`
	Net      *nn.Net          `json:"net"`
	Readout  Readout          `json:"readout"`
	Steps    motion.Steps     `json:"steps"`
	// Choices holds, for each of the shapes in Steps, the choice of the network that stands for it.
	Choices []int `json:"choices,omitempty"`
}

// A Readout says how a network's outputs become a motion.
type Readout struct {
	Length float64 `json:"length"` // the outputs' unit of length: the threshold in training
	Time   float64 `json:"time"`   // and of time: about the life of an update, in seconds
	Climbs bool    `json:"climbs"` // if not, the climb is dead reckoning's
	Falls  bool    `json:"falls"`  // there is a vertical acceleration
}

// A network's outputs start with these. All but the last are added to the
// velocity, in the avatar's frame.
const (
	OutAhead = iota
	OutLeft
	OutClimb
	OutFall
	SharedOutputs
)

// Then come these for each choice of shape, or once if there are no shapes.
const (
	ChoiceAhead = iota // added to the velocity too
	ChoiceLeft
	ChoiceScore // the highest is sent
	ChoiceOutputs
)

// Choice returns where the outputs of a choice start.
func Choice(k int) int { return SharedOutputs + k*ChoiceOutputs }

// BestChoice returns the choice with the highest score.
func BestChoice(out []float32) int {
	best, top := 0, out[Choice(0)+ChoiceScore]
	for k := 1; Choice(k) < len(out); k++ {
		if score := out[Choice(k)+ChoiceScore]; score > top {
			best, top = k, score
		}
	}
	return best
}

// Motion returns the velocity and the fall of choice k, in the frame of an
// avatar whose own velocity is vel.
func (r *Readout) Motion(out []float32, k int, vel trace.Vec) (_ trace.Vec, fall float64) {
	unit := r.Length / r.Time
	own := out[Choice(k):]
	vel.X += unit * float64(out[OutAhead]+own[ChoiceAhead])
	vel.Y += unit * float64(out[OutLeft]+own[ChoiceLeft])
	if r.Climbs {
		vel.Z += unit * float64(out[OutClimb])
	}
	if r.Falls {
		fall = unit / r.Time * float64(out[OutFall])
	}
	return vel, fall
}

// Validate implements [motion.Params].
func (l *Model) Validate() error {
	if err := l.Features.Validate(); err != nil {
		return err
	}
	even, odd := l.Features.Widths()
	if l.Net == nil || l.Scaler == nil || l.Net.Inputs() != even+odd || l.Scaler.Inputs() != even+odd ||
		l.Net.Outputs() != Choice(max(len(l.Steps.Shapes), 1)) || len(l.Steps.Shapes) > update.MaxShapes {
		return errors.New("its network does not fit its feature layout")
	}
	for k := range l.Steps.Shapes {
		if len(l.Choices) != len(l.Steps.Shapes) || !slices.Contains(l.Choices, k) {
			return errors.New("its choices do not match its shapes")
		}
	}
	return motion.Check(
		motion.Within("unit of length", l.Readout.Length, 1e-12, 1e12), motion.Within("unit of time", l.Readout.Time, 1e-6, 1e6),
		motion.Within("velocity step", l.Steps.Vel, 1e-9, 1e9), motion.Within("beat", float64(l.Steps.Beat), 1e-6, 1e6),
	)
}

type predictor struct {
	*Model
	row      features.Row
	scratch  *nn.Scratch
	fallStep float64
}

// Dials implements [motion.Tunable]: the velocity's step, and the Shrink hint that saves bits in coding it.
func (l *Model) Dials(motion.Settings) []motion.Dial {
	return []motion.Dial{
		motion.Try(&l.Steps.Shrink, 1, 0, 0.08, 0.2),
		motion.Try(&l.Steps.Vel, l.Steps.Vel, 0.6, 1, 1.6, 2.5, 4),
	}
}

// Start implements [motion.Params].
func (l *Model) Start(set motion.Settings) motion.Predictor {
	return &predictor{Model: l, scratch: l.Net.NewScratch(), fallStep: float64(l.Steps.Format(set).TermSteps[update.AccelZ])}
}

func (l *predictor) Traits() motion.Traits {
	return motion.Traits{Needs: l.Features.Needs(), Steps: l.Steps, Eager: true}
}

func (l *predictor) Predict(a *features.Avatar) motion.Motion {
	frame := l.Features.Fill(a, &l.row)
	inputs := l.row.Values()
	l.Scaler.Apply(inputs)
	out := l.Net.Forward(inputs, l.scratch)
	k := BestChoice(out)
	vel, fall := l.Readout.Motion(out, k, frame.Vel)

	var m motion.Motion
	if l.fallStep > 0 {
		// The vertical acceleration is rounded to a coarse step. The climb is corrected
		// for that, so that late in the update's life the height is what the network chose.
		const lateInLife = 1.25
		m.Accel.Z = l.fallStep * math.Round(fall/l.fallStep)
		vel.Z += (fall - m.Accel.Z) * lateInLife * l.Readout.Time / 2
	}
	m.Vel = frame.World(vel)
	if len(l.Steps.Shapes) > 0 {
		m.Shape = update.Shape{Beat: l.Steps.Beat, Paces: l.Steps.Shapes[slices.Index(l.Choices, k)]}
	}
	return m
}
