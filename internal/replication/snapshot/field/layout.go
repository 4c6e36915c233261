package field

import (
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A Layout places a class's fields in a row of whole numbers. It is read-only.
//
// It holds the fields that every peer is sent, which are all that a model knows of.
type Layout struct {
	Class  Class // with those fields only
	Planar bool
	Width  int    // whole numbers in a row
	Values int    // the length of [State.Values]
	Spans  []Span // one for each field, in declared order
	Turns  []Turn // one for each number
	// Owner places the fields that are for the owner only, or is nil. They
	// follow the others in the row, so its width is that of both.
	Owner *Layout

	coasts bool // it has a position and a velocity
}

// SentWidth returns the numbers that a peer is sent, which does or does not own the entity.
func (l *Layout) SentWidth(owned bool) int {
	if owned && l.Owner != nil {
		return l.Owner.Width
	}
	return l.Width
}

// StartsWithVector reports whether the first field is a vector.
func (l *Layout) StartsWithVector() bool { return len(l.Spans) > 0 && l.Spans[0].Kind == Vector }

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
	err := checkFields(c.Fields)
	if !(c.Weight >= 0 && c.Weight <= maxWeight) {
		err = fmt.Errorf("the weight must be from 0 to %d, not %g", maxWeight, c.Weight)
	}
	if err != nil {
		if c.Name != "" {
			err = fmt.Errorf("class %q: %w", c.Name, err)
		}
		return nil, err
	}
	l := layOut(c, planar, false, 0)
	l.coasts = l.has(inPos) && l.has(inVel)
	if owner := layOut(c, planar, true, l.Width); len(owner.Spans) > 0 {
		l.Owner = owner
	}
	return l, nil
}

func (l *Layout) has(m member) bool {
	return slices.ContainsFunc(l.Spans, func(s Span) bool { return s.member == m })
}

const maxWeight = 1_000_000

// layOut places either the fields for the owner only or the others, from one number of the row on.
func layOut(c Class, planar, ownerOnly bool, first int) *Layout {
	l := &Layout{Class: Class{Name: c.Name, Weight: c.Weight}, Planar: planar, Width: first, Turns: make([]Turn, first)}
	for _, f := range c.Fields {
		if f.OwnerOnly == ownerOnly {
			s := newSpan(f, planar, l.Width, l.Values)
			l.Class.Fields = append(l.Class.Fields, f)
			l.Spans = append(l.Spans, s)
			l.Turns = append(l.Turns, slices.Repeat([]Turn{s.Turn}, s.End-s.First)...)
			l.Width = s.End
		}
		if !f.HasMember() {
			l.Values += f.Kind.Values()
		}
	}
	return l
}

func newSpan(f Field, planar bool, first, value int) Span {
	s := Span{Kind: f.Kind, First: first, End: first + f.Kind.Values(), member: members[f.Name], value: value, unit: f.Step}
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
	return s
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
	if v < 0 {
		v += int32(t)
	}
	return v
}

// Layouts checks a game's classes and lays them out.
func Layouts(classes []Class, planar bool) ([]*Layout, error) {
	if len(classes) == 0 || len(classes) > MaxClasses {
		return nil, fmt.Errorf("snapshots need from 1 to %d classes, not %d", MaxClasses, len(classes))
	}
	layouts := make([]*Layout, len(classes))
	for i, class := range classes {
		l, err := NewLayout(class, planar)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(classes[:i], func(c Class) bool { return c.Name == class.Name }) {
			return nil, fmt.Errorf("two classes are called %q: give each a name of its own", class.Name)
		}
		layouts[i] = l
	}
	return layouts, nil
}
