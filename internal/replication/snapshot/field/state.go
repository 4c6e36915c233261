package field

import (
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A State is an entity's fields as a game gives and draws them.
type State struct {
	Pos, Vel struct{ X, Y, Z float64 }
	Facing   float64 // radians
	Rotation struct{ X, Y, Z, W float64 }
	// Values holds the other fields in declared order: 3 values for a vector, 4 for a
	// rotation and 1 for the rest. Angles here are in degrees.
	Values []float64
}

// get copies a field's values to v.
func (s *State) get(span *Span, v *[4]float64) {
	switch span.member {
	case inPos:
		v[0], v[1], v[2] = s.Pos.X, s.Pos.Y, s.Pos.Z
	case inVel:
		v[0], v[1], v[2] = s.Vel.X, s.Vel.Y, s.Vel.Z
	case inFacing:
		v[0] = s.Facing
	case inRotation:
		v[0], v[1], v[2], v[3] = s.Rotation.X, s.Rotation.Y, s.Rotation.Z, s.Rotation.W
	case inValues:
		copy(v[:span.Kind.Values()], s.Values[span.value:])
	}
}

func (s *State) set(span *Span, v *[4]float64) {
	switch span.member {
	case inPos:
		s.Pos.X, s.Pos.Y, s.Pos.Z = v[0], v[1], v[2]
	case inVel:
		s.Vel.X, s.Vel.Y, s.Vel.Z = v[0], v[1], v[2]
	case inFacing:
		s.Facing = v[0]
	case inRotation:
		s.Rotation.X, s.Rotation.Y, s.Rotation.Z, s.Rotation.W = v[0], v[1], v[2], v[3]
	case inValues:
		copy(s.Values[span.value:], v[:span.Kind.Values()])
	}
}

// Quantise writes the state's whole numbers to dst, the owner's too. Previous is the entity's last row, or nil at a spawn.
//
// NaN repeats the previous value. At a spawn it gives 0, no rotation or an unknown angle.
// Dst may be previous itself. After an error it holds a mix of old and new numbers.
func (l *Layout) Quantise(dst, previous []int32, s *State) error {
	if err := l.CheckValues(s.Values); err != nil {
		return err
	}
	var v [4]float64
	for i := range l.Spans {
		span := &l.Spans[i]
		s.get(span, &v)
		var last []int32
		if previous != nil {
			last = previous[span.First:span.End]
		}
		quantise := (*Span).quantiseAxes
		if span.Kind == Rotation {
			quantise = (*Span).quantiseRotation
		}
		if err := quantise(span, dst[span.First:span.End], last, v); err != nil {
			return fmt.Errorf("field %q: %w", l.Class.Fields[i].Name, err)
		}
	}
	if l.Owner != nil {
		return l.Owner.Quantise(dst, previous, s)
	}
	return nil
}

// CheckValues reports whether a state has the wrong number of values.
func (l *Layout) CheckValues(values []float64) error {
	if len(values) == l.Values {
		return nil
	}
	fields := l.Class.Fields
	if l.Owner != nil {
		fields = slices.Concat(fields, l.Owner.Class.Fields)
	}
	return fmt.Errorf("the fields %s take %d values, not %d", Format(fields), l.Values, len(values))
}

func (span *Span) quantiseAxes(dst, last []int32, values [4]float64) error {
	for i := range dst {
		v := values[i]
		n := exact.Nearest(v / span.unit)
		switch {
		case span.Kind == Discrete && math.Abs(n-v) > 0:
			return fmt.Errorf("%v is not a whole number", v)
		case n >= math.MinInt32 && n <= math.MaxInt32:
			dst[i] = int32(n)
			if span.Turn != 0 {
				dst[i] = span.Turn.reduce(dst[i])
			}
		case !math.IsNaN(v):
			return fmt.Errorf("%v is out of range: the limit is ±%.10g", v, exact.Mul(math.MaxInt32, span.unit))
		case last != nil:
			dst[i] = last[i]
		default:
			dst[i] = int32(span.Turn)
		}
	}
	return nil
}

func (span *Span) quantiseRotation(dst, last []int32, values [4]float64) error {
	q := quaternion(values)
	switch length := q.dot(q); {
	case length == 0 || math.IsInf(length, 0):
		return fmt.Errorf("%v is not a rotation", values)
	case !math.IsNaN(length):
		q = q.unit()
	case last != nil:
		copy(dst, last)
		return nil
	default:
		q = identity
	}
	// q and -q are the same rotation, and the one nearer the last gives the smaller changes.
	near := identity
	if last != nil {
		near = quaternionOf(last)
	}
	q = q.nearest(near)
	for i := range dst {
		dst[i] = int32(exact.Nearest(q[i] / span.unit))
	}
	return nil
}
