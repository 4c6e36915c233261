package predictor

import (
	"errors"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Learned is a predictor trained for traffic: a network that corrects dead
// reckoning so that an update lasts as long as it can. The lead model chooses
// only the velocity. The path model also picks one of a few learned shapes.
type Learned struct {
	Features features.Motion  `json:"features"`
	Scaler   *nn.Standardiser `json:"scaler"`
	Net      *nn.Net          `json:"net"`
	Readout  Readout          `json:"readout"`
	Steps    Steps            `json:"steps"`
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
func (r *Readout) Motion(out []float32, k int, vel Vec) (_ Vec, fall float64) {
	unit, own := r.Length/r.Time, out[Choice(k):]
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

func (l *Learned) validate() error {
	if err := l.Features.Validate(); err != nil {
		return err
	}
	even, odd := l.Features.Widths()
	if l.Net == nil || l.Scaler == nil || l.Net.Inputs() != even+odd || l.Scaler.Inputs() != even+odd ||
		l.Net.Outputs() != Choice(max(len(l.Steps.Shapes), 1)) || len(l.Steps.Shapes) > wire.MaxShapes {
		return errors.New("its network does not fit its feature layout")
	}
	for k := range l.Steps.Shapes {
		if len(l.Choices) != len(l.Steps.Shapes) || !slices.Contains(l.Choices, k) {
			return errors.New("its choices do not match its shapes")
		}
	}
	return checkRanges(
		ranged{"unit of length", l.Readout.Length, 1e-12, 1e12}, ranged{"unit of time", l.Readout.Time, 1e-6, 1e6},
		ranged{"velocity step", l.Steps.Vel, 1e-9, 1e9}, ranged{"beat", float64(l.Steps.Beat), 1e-6, 1e6},
	)
}

type learned struct {
	*Learned
	row      features.Row
	scratch  *nn.Scratch
	fallStep float64
}

func (l *Learned) start(cfg Config) Predictor {
	return &learned{Learned: l, scratch: l.Net.NewScratch(), fallStep: float64(l.Steps.Format(cfg).TermSteps[wire.AccelZ])}
}

func (l *learned) Traits() Traits {
	return Traits{Needs: l.Features.Needs(), Steps: l.Steps, Eager: true}
}

func (l *learned) Predict(a *Avatar) Motion {
	frame := l.Features.Fill(a, &l.row)
	inputs := l.row.Values()
	l.Scaler.Apply(inputs)
	out := l.Net.Forward(inputs, l.scratch)
	k := BestChoice(out)
	vel, fall := l.Readout.Motion(out, k, frame.Vel)

	var m Motion
	if l.fallStep > 0 {
		// The fall is sent coarsely, and the climb makes up for that, so that the
		// height is still as meant late in the update's life.
		const lateInLife = 1.25
		m.Accel.Z = l.fallStep * math.Round(fall/l.fallStep)
		vel.Z += (fall - m.Accel.Z) * lateInLife * l.Readout.Time / 2
	}
	if m.Vel = frame.World(vel); len(l.Steps.Shapes) > 0 {
		m.Shape = wire.Shape{Beat: l.Steps.Beat, Paces: l.Steps.Shapes[slices.Index(l.Choices, k)]}
	}
	return m
}
