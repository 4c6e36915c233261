package features

import (
	"errors"
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// Motion is the layout of the row that predictors trained for traffic read: how
// an avatar has been moving, in a [Frame] that points along its velocity.
type Motion struct {
	Tick      float64 `json:"tick"`      // seconds; history is read at this tick
	Lookahead float64 `json:"lookahead"` // seconds; spans count back from there
	Spans     []int   `json:"spans"`     // ticks ago at which the spans end, rising

	Facing   bool    `json:"facing"`
	Height   bool    `json:"height"`
	Velocity bool    `json:"velocity"` // the engine's own
	Crowd    float64 `json:"crowd"`    // radius in which other avatars count; 0 for none
	Ground   *Ground `json:"ground,omitempty"`
}

const (
	maxSpans  = 12
	turnSpans = 7  // the number of spans that have turn and climb rates too
	maxCrowd  = 16 // further neighbours add time and no information
)

// Validate reports whether the layout is within limits.
func (m *Motion) Validate() error {
	const maxTicks = 1024
	ok := m.Tick >= 1e-5 && m.Tick <= 3600 && m.Lookahead >= 0 && m.Lookahead <= 3600 &&
		(m.Crowd == 0 || m.Crowd >= 1e-12 && m.Crowd <= 1e18) && len(m.Spans) > 0 && len(m.Spans) <= maxSpans
	last := 0
	for _, span := range m.Spans {
		ok = ok && span > last && span <= maxTicks
		last = span
	}
	if !ok {
		return errors.New("its feature layout is out of range")
	}
	return nil
}

// Needs returns what a world must keep for this layout.
func (m *Motion) Needs() Needs {
	return Needs{Memory: float64(m.Spans[len(m.Spans)-1]) * m.Tick, Radius: m.Crowd}
}

// A Frame is the avatar's point of view: +x along its velocity, +y to its left.
type Frame struct {
	Ahead trace.Vec // planar unit vector
	Vel   trace.Vec // the velocity that a prediction corrects, in the frame
}

// Local returns a vector of the world as the frame sees it.
func (f *Frame) Local(v trace.Vec) trace.Vec {
	return trace.Vec{X: v.X*f.Ahead.X + v.Y*f.Ahead.Y, Y: v.Y*f.Ahead.X - v.X*f.Ahead.Y, Z: v.Z}
}

// World undoes [Frame.Local].
func (f *Frame) World(v trace.Vec) trace.Vec {
	return trace.Vec{X: v.X*f.Ahead.X - v.Y*f.Ahead.Y, Y: v.Y*f.Ahead.X + v.X*f.Ahead.Y, Z: v.Z}
}

// A Row collects the values of a [Motion] row. Those that change sign in a
// mirror are kept apart, so that training can reflect a row by negating them.
// An unknown value is NaN.
type Row struct {
	Even, Odd []float32
}

func (r *Row) even(v float64) { r.Even = append(r.Even, float32(v)) }
func (r *Row) odd(v float64)  { r.Odd = append(r.Odd, float32(v)) }

func (r *Row) vec(v trace.Vec) {
	r.even(v.X)
	r.odd(v.Y)
}

// Values returns the even values and then the odd ones. They are valid until r is next filled.
func (r *Row) Values() []float32 {
	n := len(r.Even)
	values := append(r.Even, r.Odd...) //nolint:gocritic // the spare room of Even is the scratch space
	r.Even = values[:n]
	return values
}

// Widths returns the numbers of even and odd values in a row.
func (m *Motion) Widths() (even, odd int) {
	w := NewWorld(WorldOptions{Tick: m.Tick})
	w.Observe(0, &Observation{})
	moved, _ := w.Advance(0)
	var r Row
	m.Fill(moved[0], &r)
	return len(r.Even), len(r.Odd)
}

// Fill replaces the contents of r with the row of an avatar at its present.
// The ground's values come last among the even, and among the odd.
func (m *Motion) Fill(a *Avatar, r *Row) Frame {
	r.Even = r.Even[:0]
	r.Odd = r.Odd[:0]
	now, newest := a.Now(), a.At(m.Lookahead)
	f := m.frame(a, now, newest)
	r.even(f.Vel.X)
	r.even(math.Sqrt(min((now.T-a.changed.T)/m.Tick, 64)))
	r.even(min(float64(len(a.Past())-1)*a.world.opts.Tick/m.Tick, 4))
	if m.Height {
		r.even(f.Vel.Z)
	}
	if m.Velocity {
		r.vec(f.Local(a.Velocity()).Sub(f.Vel))
	}
	m.history(a, newest, &f, r)
	if m.Facing {
		r.vec(f.Local(trace.Toward(newest.Facing)))
	}
	if m.Crowd > 0 {
		m.crowd(a, &f, r)
	}
	if m.Ground != nil {
		m.Ground.fill(now, &f, r)
	}
	return f
}

func (m *Motion) frame(a *Avatar, now, newest trace.Sample) Frame {
	vel, ahead := velocity(now, newest)
	switch {
	case ahead:
	case m.Velocity && a.hasVel:
		vel = a.vel
	default:
		vel, _ = velocity(a.At(-m.Tick), now)
	}
	if speed := vel.Flat().Norm(); speed > 0 {
		return Frame{vel.Flat().Scale(1 / speed), trace.Vec{X: speed, Z: vel.Z}}
	}
	f := Frame{trace.Vec{X: 1}, vel}
	if facing := a.facing(); !math.IsNaN(facing) {
		f.Ahead = trace.Toward(facing)
	}
	return f
}

// history adds how the mean velocity changed from each span to the next, and
// how fast the facing turned.
func (m *Motion) history(a *Avatar, later trace.Sample, f *Frame, r *Row) {
	// The samples are fetched together first, so that their cache misses overlap.
	var guesses [maxSpans]trace.Sample
	known := a.known()
	for i, span := range m.Spans {
		guesses[i] = a.guess(known, m.Lookahead-float64(span)*m.Tick)
	}
	after := f.Vel
	for i, span := range m.Spans {
		earlier := a.refine(known, guesses[i], m.Lookahead-float64(span)*m.Tick)
		perSecond := math.NaN()
		if later.T > earlier.T {
			perSecond = 1 / (later.T - earlier.T)
		}
		vel := f.Local(later.Pos.Sub(earlier.Pos)).Scale(perSecond)
		// With no look-ahead and no engine velocity, the first span is the frame's own velocity.
		if i > 0 || m.Lookahead > 0 || m.Velocity {
			r.vec(vel.Sub(after))
			if m.Height && i < turnSpans {
				r.even(vel.Z - after.Z)
			}
		}
		if m.Facing && i < turnSpans {
			r.odd(trace.Wrap(later.Facing-earlier.Facing) * perSecond)
		}
		later = earlier
		after = vel
	}
}

// crowd adds where the others are and how they move, the nearer counting more.
func (m *Motion) crowd(a *Avatar, f *Frame, r *Row) {
	var all, near crowdSum
	nearScale := m.Crowd * m.Crowd / 400
	for n := range a.Neighbours() {
		near.add(&n, nearScale/(nearScale+n.Distance2))
		all.add(&n, 1)
		if all.weight == maxCrowd {
			break
		}
	}
	for _, c := range [...]*crowdSum{&all, &near} {
		r.even(c.weight / (c.weight + 1))
		r.vec(f.Local(c.offset).Scale(1 / c.weight))
		r.vec(f.Local(c.vel).Scale(1 / c.weight))
	}
}

type crowdSum struct {
	offset, vel trace.Vec
	weight      float64
}

func (c *crowdSum) add(n *Neighbour, weight float64) {
	c.offset = c.offset.Add(n.Offset.Scale(weight))
	c.vel = c.vel.Add(n.Vel.Scale(weight))
	c.weight += weight
}
