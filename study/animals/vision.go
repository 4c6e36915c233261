package animals

import (
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// The field of view is a triangle along the facing.
const (
	viewApex      = 0.21
	viewDepth     = 17.34
	viewHalfWidth = 11.05 // at viewDepth

	viewRange = 22.0 // beyond the far corners, with room for the largest body
)

// A body is a position and whether it was in view at the last look.
type body struct {
	pos    trace.Vec
	inView bool
}

// A view is the triangle as its extents along the five axes that can separate
// it from an upright square. Positions are relative to the eye.
type view [5]struct {
	axis   trace.Vec
	lo, hi float64
}

func newView(facing trace.Vec) (v view) {
	apex := facing.Scale(viewApex)
	far := facing.Scale(viewDepth)
	side := leftOf(facing).Scale(viewHalfWidth)
	left, right := far.Add(side), far.Sub(side)
	for i, axis := range [...]trace.Vec{facing, leftOf(left.Sub(apex)), leftOf(right.Sub(apex)), {X: 1}, {Y: 1}} {
		a, l, r := dot(axis, apex), dot(axis, left), dot(axis, right)
		v[i].axis = axis
		v[i].lo = min(a, l, r)
		v[i].hi = max(a, l, r)
	}
	return v
}

// overlaps reports whether the triangle touches an upright square.
func (v *view) overlaps(centre trace.Vec, side float64) bool {
	for i := range v {
		extent := &v[i]
		at := dot(extent.axis, centre)
		half := side / 2 * (math.Abs(extent.axis.X) + math.Abs(extent.axis.Y))
		if at+half < extent.lo || at-half > extent.hi {
			return false
		}
	}
	return true
}

// enters reports whether b has come into view since the last look. A thing is
// noticed only then, not while it stays in view.
func (a *animal) enters(b *body, side float64) bool {
	offset := b.pos.Sub(a.pos)
	was := b.inView
	b.inView = dot(offset, offset) < viewRange*viewRange && a.view.overlaps(offset, side)
	return b.inView && !was
}

func dot(a, b trace.Vec) float64 { return a.X*b.X + a.Y*b.Y }

func leftOf(v trace.Vec) trace.Vec { return trace.Vec{X: -v.Y, Y: v.X} }

// unit returns v with length 1, or zero if v is zero.
func unit(v trace.Vec) trace.Vec {
	if length := v.Norm(); length > 0 {
		return v.Scale(1 / length)
	}
	return trace.Vec{}
}
