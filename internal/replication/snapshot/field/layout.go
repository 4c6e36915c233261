package field

import (
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A Layout places a class's fields in a row of whole numbers. It is read-only.
type Layout struct {
	Class  Class
	Planar bool
	Width  int    // whole numbers in a row
	Values int    // the length of [State.Values]
	Spans  []Span // one for each field, in declared order
	Turns  []Turn // one for each number
}

// A Span is one field's part of a row.
type Span struct {
	Kind       Kind
	First, End int  // the field's numbers are row[First:End]
	Turn       Turn // 0 unless the field is an angle

	member member
	value  int     // where the field starts in [State.Values]
	unit   float64 // what a whole number of 1 stands for, as [State] holds it
}

// A member is the part of a [State] that holds a field.
type member uint8

const (
	inValues member = iota
	inPos
	inVel
	inFacing
	inRotation
)

var members = map[string]member{PosName: inPos, VelName: inVel, FacingName: inFacing, RotationName: inRotation}

// NewLayout checks a class and lays it out. If planar is set, vectors have no z.
func NewLayout(c Class, planar bool) (*Layout, error) {
	if len(c.Name) > MaxName {
		return nil, fmt.Errorf("class %.20q...: a name has at most %d bytes", c.Name, MaxName)
	}
	if err := checkFields(c.Fields); err != nil {
		if c.Name != "" {
			err = fmt.Errorf("class %q: %w", c.Name, err)
		}
		return nil, err
	}
	c.Fields = slices.Clone(c.Fields)
	l := &Layout{Class: c, Planar: planar}
	for _, f := range c.Fields {
		s := Span{Kind: f.Kind, First: l.Width, End: l.Width + f.Kind.Values(), member: members[f.Name], value: l.Values, unit: f.Step}
		switch f.Kind {
		case Vector:
			if planar {
				s.End--
			}
		case Angle:
			s.Turn = Turn(exact.Nearest(360 / f.Step))
			s.unit = 360 / float64(s.Turn)
			if s.member == inFacing {
				s.unit = 2 * math.Pi / float64(s.Turn)
			}
		case Rotation:
			// Four components, each off by at most half of this, turn by at most twice this.
			s.unit = exact.Mul(f.Step, math.Pi/360)
		case Discrete:
			s.unit = 1
		case Scalar:
		}
		if s.member == inValues {
			l.Values += f.Kind.Values()
		}
		l.Turns = append(l.Turns, slices.Repeat([]Turn{s.Turn}, s.End-s.First)...)
		l.Width, l.Spans = s.End, append(l.Spans, s)
	}
	return l, nil
}

// A Turn is the number of steps in which an angle goes once round, or 0 for a number that is not an angle.
//
// A known angle is from 0 to one under the turn. One that was never known is the turn itself. That
// counts as 0 in differences and lasts until the first change, so it needs no code of its own.
type Turn int32

// Wrap returns the difference d the short way round, from -t/2 up to but not including t/2.
func (t Turn) Wrap(d int32) int32 {
	if half := int32(t >> 1); t != 0 && uint32(d+half) >= uint32(t) {
		return t.reduce(d+half) - half
	}
	return d
}

// Change returns what [Turn.Add] needs to get from one value to another. A known angle cannot become unknown.
func (t Turn) Change(from, to int32) int32 {
	if d := t.Wrap(to - from); d != 0 {
		return d
	}
	return to - from
}

// Add returns the value after a change.
func (t Turn) Add(from, change int32) int32 {
	to := from + change
	if t != 0 && uint32(to) >= uint32(t) && change != 0 {
		return t.reduce(to)
	}
	return to
}

func (t Turn) reduce(v int32) int32 {
	v %= int32(t)
	return v + v>>31&int32(t)
}
