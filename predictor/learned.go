package predictor

import (
	"errors"
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Learned is a predictor trained for traffic: a network that corrects dead
// reckoning so that an update lasts as long as it can. The lead model chooses
// only the velocity. The path model may also turn, change speed and stop.
type Learned struct {
	Features features.Motion  `json:"features"`
	Scaler   *nn.Standardiser `json:"scaler"`
	Net      *nn.Net          `json:"net"`
	Curves   Curves           `json:"curves"`
	Steps    Steps            `json:"steps"`
}

// Curves says how a network's outputs become a motion. The network offers
// several candidates, each [CurveOutputs] wide, and the best scored is sent.
type Curves struct {
	Length float64 `json:"length"` // the outputs' unit of length: the threshold in training
	Time   float64 `json:"time"`   // and of time: about the life of an update, in seconds
	Bends  bool    `json:"bends"`  // if not, only the velocity is used
	Climbs bool    `json:"climbs"` // if not, the climb is dead reckoning's
}

// The outputs for one candidate.
const (
	OutScore = iota
	OutAhead // added to the velocity, in the avatar's frame
	OutLeft  // likewise
	OutClimb // likewise
	OutGain  // share of the speed gained in a unit of time
	OutTurn  // radians in a unit of time
	OutStop  // logarithm of the time to stop, over StopAt
	OutFall  // vertical acceleration
	CurveOutputs
)

// StopAt is when a curve stops if its output is 0, in units of [Curves.Time].
// A stop twice as late or more is left out, which saves its bits.
const StopAt = 3

// Motion returns one candidate's motion in the frame of an avatar with velocity vel.
func (c *Curves) Motion(out []float32, vel Vec) Motion {
	unit := c.Length / c.Time
	vel.X += unit * float64(out[OutAhead])
	vel.Y += unit * float64(out[OutLeft])
	if c.Climbs {
		vel.Z += unit * float64(out[OutClimb])
	}
	m := Motion{Vel: vel}
	if !c.Bends {
		return m
	}
	m.Thrust = vel.Flat().Norm() * float64(out[OutGain]) / c.Time
	m.Turn = float64(out[OutTurn]) / c.Time
	if out[OutStop] < math.Ln2 {
		m.Stop = StopAt * c.Time * math.Exp(float64(out[OutStop]))
	}
	if c.Climbs {
		m.Accel.Z = unit * float64(out[OutFall]) / c.Time
	}
	return m
}

// Best returns the outputs of the candidate with the highest score.
func Best(outputs []float32) []float32 {
	best := outputs[:CurveOutputs]
	for rest := outputs[CurveOutputs:]; len(rest) > 0; rest = rest[CurveOutputs:] {
		if rest[OutScore] > best[OutScore] {
			best = rest[:CurveOutputs]
		}
	}
	return best
}

func (l *Learned) validate() error {
	if err := l.Features.Validate(); err != nil {
		return err
	}
	even, odd := l.Features.Widths()
	if l.Net == nil || l.Scaler == nil || l.Net.Inputs() != even+odd || l.Scaler.Inputs() != even+odd ||
		l.Net.Outputs()%CurveOutputs != 0 {
		return errors.New("its network does not fit its feature layout")
	}
	ranges := []ranged{
		{"unit of length", l.Curves.Length, 1e-12, 1e12},
		{"unit of time", l.Curves.Time, 1e-6, 1e6},
		{"velocity step", l.Steps.Vel, 1e-6, 1e6},
	}
	for term := range wire.NumTerms {
		ranges = append(ranges, ranged{"curve step", l.Steps.Terms[term], 0, 1e12})
	}
	return checkRanges(ranges...)
}

type learned struct {
	*Learned
	row     features.Row
	scratch *nn.Scratch
	steps   [wire.NumTerms]float32 // in the game's units
}

func (l *Learned) start(cfg Config) Predictor {
	return &learned{Learned: l, scratch: l.Net.NewScratch(), steps: l.Steps.Format(cfg).TermSteps}
}

func (l *learned) Traits() Traits { return Traits{l.Features.Needs(), l.Steps} }

func (l *learned) Predict(a *Avatar) Motion {
	frame := l.Features.Fill(a, &l.row)
	inputs := l.row.Values()
	l.Scaler.Apply(inputs)
	m := l.Curves.Motion(Best(l.Net.Forward(inputs, l.scratch)), frame.Vel)
	if l.Curves.Bends {
		l.round(&m)
	}
	m.Vel = frame.World(m.Vel)
	return m
}

// round puts a curve's terms on their steps, and makes up for that in the
// velocity, so that the avatar is still where it was meant to be late in the
// update's life. This lets the steps be coarse, and most terms zero.
func (l *learned) round(m *Motion) {
	const (
		lateInLife = 1.25 // in units of Curves.Time
		roundUpAt  = 0.6  // past a half, as the smaller number is cheaper to send
	)
	stepped := func(v float64, term wire.Term) float64 {
		step := float64(l.steps[term])
		if step == 0 {
			return 0
		}
		return math.Copysign(step*math.Floor(math.Abs(v)/step+1-roundUpAt), v)
	}
	vel, late := Vec(m.Vel), lateInLife*l.Curves.Time
	speed := vel.Flat().Norm()
	if speed == 0 {
		return
	}
	moving := late
	if m.Stop > 0 {
		moving = min(late, m.Stop)
	}
	thrust, side, fall := stepped(m.Thrust, wire.Thrust), stepped(m.Turn*speed, wire.Turn), stepped(m.Accel.Z, wire.AccelZ)
	lost := Vec{X: m.Thrust - thrust, Y: m.Turn*speed - side, Z: m.Accel.Z - fall}
	along := features.Frame{Ahead: vel.Flat().Scale(1 / speed)}
	vel = vel.Add(along.World(lost).Scale(moving / 2))

	if step := float64(l.steps[wire.Stop]); step == 0 || m.Stop == 0 {
		vel, m.Stop = vel.Scale(moving/late), 0
	} else {
		stop := step * max(math.Round(m.Stop/step), 1)
		// A stop that the update lives to see should be in the same place.
		vel, m.Stop = vel.Scale(min(m.Stop, 2*late)/min(stop, 2*late)), stop
	}
	m.Vel, m.Thrust, m.Accel.Z = vel, thrust, fall
	if speed = vel.Flat().Norm(); speed > 0 {
		m.Turn = side / speed
	}
}
