package traffic

import (
	"math"
	"math/cmplx"

	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// maxCheckpoints is the most later samples at which a curve is compared with the truth.
const maxCheckpoints = 48

// A future is where an avatar went after a moment, in that moment's frame and
// in thresholds. Its points are worked out as they are needed.
type future struct {
	task     *task
	plan     *schedule // nil if the points need no worth
	from     int
	mirrored bool
	known    int
	ended    bool
	points   [maxCheckpoints]point
}

type point struct {
	moment  int
	samples int     // since the checkpoint before
	beats   float64 // since the start
	leg     int     // of a shape, at that time
	plane   complex128
	height  float64
	worth   float64 // the messages saved by outliving those samples
}

func (f *future) reset(t *task, plan *schedule, from int, mirrored bool) {
	f.task = t
	f.plan = plan
	f.from = from
	f.mirrored = mirrored
	f.known = 0
	f.ended = false
}

// at returns checkpoint c, or nil if the track or the update's greatest age ends before it.
// Checkpoints must be asked for in order.
func (f *future) at(c int) *point {
	if c < f.known {
		return &f.points[c]
	}
	return f.extend()
}

func (f *future) extend() *point {
	t := f.task
	from := &f.task.data.moments[f.from]
	f.ended = f.ended || f.known == maxCheckpoints
	if f.ended {
		return nil
	}
	p := &f.points[f.known]
	reached := f.from
	if f.known > 0 {
		reached = f.points[f.known-1].moment
	}
	p.moment = t.data.checkpoint(f.from, reached)
	for p.moment > reached && t.data.moments[p.moment].t-from.t >= t.oldest {
		p.moment--
	}
	f.ended = p.moment == reached
	if f.ended {
		return nil
	}
	p.samples = p.moment - reached
	to := &t.data.moments[p.moment]
	offset := t.data.frames[f.from].Local(to.pos.Sub(from.pos)).Scale(1 / t.readout.Length)
	if f.mirrored {
		offset.Y = -offset.Y
	}
	p.plane = complex(offset.X, offset.Y)
	p.height = offset.Z
	p.beats = (to.t - from.t) / t.beat
	p.leg = 0
	for p.leg+1 < update.ShapeLegs && p.beats > update.LegStart(p.leg+1) {
		p.leg++
	}
	if f.plan != nil {
		p.worth = t.worth(f.plan, f.from, p)
	}
	f.known++
	return p
}

// checkpoint returns the moment to look at after reached, for an update made at
// from. Checkpoints thin out, as few updates live long. But an update that
// outlasts a rest saves its message at the very end of it, so every sample
// round the end of a rest is one.
func (d *dataset) checkpoint(from, reached int) int {
	const dense, afterRest = 12, 6 // samples
	if reached+1 >= int(d.moments[from].end) {
		return reached
	}
	age := reached - from
	next := &d.moments[reached+1]
	if age < dense || !next.still && next.into < afterRest {
		return reached + 1
	}
	return min(reached+age/5, int(next.last))
}

// A curve is one choice of the network, in thresholds and beats, with the
// gradient of a loss by each of its parts.
type curve struct {
	shape       *shape
	vel         complex128
	climb, fall float64
	hasHeight   bool // heights count

	byVel           complex128
	byClimb, byFall float64
	byPaces         *paces // nil if that gradient is not wanted
}

// A miss is a curve's offset less the truth.
type miss struct {
	plane  complex128
	height float64
}

func (m miss) squared() float64 {
	return real(m.plane)*real(m.plane) + imag(m.plane)*imag(m.plane) + m.height*m.height
}

// size is rounded off at zero, so that it has a slope there.
func (m miss) size() float64 { return math.Sqrt(m.squared() + 1e-4) }

// along returns the shape's course and length at a point.
func (k *curve) along(p *point) (course complex128, length float64) {
	s := k.shape
	into := p.beats - update.LegStart(p.leg)
	return s.course[p.leg] + scale(s.paces[p.leg], into), s.length[p.leg] + s.speed[p.leg]*into
}

func (k *curve) miss(p *point) miss {
	course, length := k.along(p)
	m := miss{plane: k.vel*course - p.plane}
	if k.hasHeight {
		m.height = k.climb*length + k.fall*p.beats*p.beats/2 - p.height
	}
	return m
}

// addGradient adds the gradient of weight times half the square of miss m at point p.
// So for that of the miss's size, divide the weight by the size.
func (k *curve) addGradient(p *point, m miss, weight float64) {
	force := scale(m.plane, weight)
	course, length := k.along(p)
	k.byVel += force * cmplx.Conj(course)
	k.byClimb += weight * m.height * length
	k.byFall += weight * m.height * p.beats * p.beats / 2
	if k.byPaces == nil {
		return
	}
	force *= cmplx.Conj(k.vel)
	for leg := range p.leg + 1 {
		k.byPaces[leg] += scale(force, update.LegSpan(leg, p.beats))
	}
}
