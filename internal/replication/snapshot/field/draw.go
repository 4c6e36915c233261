package field

import (
	"math"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A Blend is a moment between two rows of one entity.
type Blend struct {
	From, To []int32
	// Share is how far the moment is from one to the other. Above 1 the position
	// carries on, and all else is as in To: it could leave its range or turn back.
	Share float64
	// Coast is the seconds for which the position carries on at the velocity, if the class has both.
	Coast float64
	// Owned says that the rows have the fields for the owner only.
	Owned bool

	// If ticks are missing between the two rows, a fast spin may have gone the long way round.
	// Then Ticks is how far apart they are, and Spin holds two earlier rows that are one tick apart.
	Ticks int32
	Spin  [2][]int32
}

// Draw sets s to the state at a moment, with the same bits on every platform.
// It reuses s.Values if that has room, and leaves alone the members that the class lacks.
//
// Angles are drawn from minus half a turn up to half a turn, and as NaN until they are known.
// Values that are for the owner only are NaN for others.
func (l *Layout) Draw(s *State, b *Blend) {
	if cap(s.Values) < l.Values {
		s.Values = make([]float64, l.Values)
	}
	s.Values = s.Values[:l.Values]
	for i := range l.Spans {
		l.Spans[i].draw(s, b)
	}
	if b.Coast > 0 && l.coasts {
		s.Pos.X += exact.Mul(s.Vel.X, b.Coast)
		s.Pos.Y += exact.Mul(s.Vel.Y, b.Coast)
		s.Pos.Z += exact.Mul(s.Vel.Z, b.Coast)
	}
	switch {
	case l.Owner == nil:
	case b.Owned:
		l.Owner.Draw(s, b)
	default:
		l.Owner.drawUnknown(s)
	}
}

func (l *Layout) drawUnknown(s *State) {
	nan := math.NaN()
	for i := range l.Spans {
		if span := &l.Spans[i]; span.member == inValues {
			s.set(span, &[4]float64{nan, nan, nan, nan})
		}
	}
}

func (span *Span) draw(s *State, b *Blend) {
	from, to := b.From[span.First:span.End], b.To[span.First:span.End]
	u := b.Share
	if span.member != inPos {
		u = min(u, 1)
	}
	var v [4]float64
	switch span.Kind {
	case Vector, Scalar:
		for i, n := range from {
			v[i] = exact.Mul(float64(n)+exact.Mul(float64(to[i])-float64(n), u), span.unit)
		}
	case Angle:
		v[0] = span.drawAngle(from[0], to[0], u, b)
	case Rotation:
		v = span.drawRotation(quaternionOf(from).unit(), quaternionOf(to).unit(), u, b)
	case Discrete:
		v[0] = float64(held(from[0], to[0], u))
	}
	s.set(span, &v)
}

func held(from, to int32, u float64) int32 {
	if u < 1 {
		return from
	}
	return to
}

// A spin is taken to have been steady if it ends within a step over this of where that would put it.
const spinTolerance = 4

func (span *Span) drawAngle(from, to int32, u float64, b *Blend) float64 {
	if unknown := int32(span.Turn); from == unknown || to == unknown {
		from = held(from, to, u)
		if from == unknown {
			return math.NaN()
		}
		to = from
	}
	change := span.Turn.Wrap(to - from)
	if b.Spin[0] != nil {
		step := span.Turn.Wrap(b.Spin[1][span.First] - b.Spin[0][span.First])
		miss := span.Turn.Wrap(change - step*b.Ticks)
		if spinTolerance*max(miss, -miss) < max(step, -step) {
			change = step*b.Ticks + miss
		}
	}
	turn := float64(span.Turn)
	steps := float64(from) + exact.Mul(float64(change), u)
	return exact.Mul(steps-exact.Mul(turn, exact.Nearest(steps/turn)), span.unit)
}

func (span *Span) drawRotation(from, to quaternion, u float64, b *Blend) quaternion {
	if b.Spin[0] == nil || u >= 1 {
		return slerp(from, to, u)
	}
	earlier, later := quaternionOf(b.Spin[0][span.First:]).unit(), quaternionOf(b.Spin[1][span.First:]).unit()
	step := later.times(earlier.inverse()).nearest(identity)

	// Follow the spin tick by tick. The product of two rotations is the cosine of half the angle between them.
	const nearlyHalfATurn = 0.125
	ticks := exact.Mul(u, float64(b.Ticks))
	passed := int32(ticks)
	end, wentFar := from, false
	var before, after quaternion
	for tick := range b.Ticks {
		next := step.times(end)
		if tick == passed {
			before, after = end, next
		}
		end = next
		wentFar = wentFar || end.dot(from) < nearlyHalfATurn
	}
	// One less a cosine grows as the square of the angle.
	steady := exact.Mul(spinTolerance*spinTolerance, 1-math.Abs(end.dot(to))) < 1-step[3]
	if !wentFar || !steady {
		return slerp(from, to, u)
	}
	if passed == b.Ticks-1 {
		after = to
	}
	return slerp(before, after, ticks-float64(passed))
}
