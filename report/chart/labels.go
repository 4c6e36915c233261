package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A labeller puts each label on the side of its point where it covers least.
type labeller struct {
	style  text.Style
	bounds vg.Rectangle
	taken  []vg.Rectangle
}

// sides are the directions in which a label may stand, the best first.
var sides = [...]vg.Point{{X: 1, Y: 1}, {X: -1, Y: -1}, {Y: 1}, {Y: -1}, {X: 1}, {X: -1}, {X: -1, Y: 1}, {X: 1, Y: -1}}

func (l *labeller) clone() *labeller { return &labeller{l.style, l.bounds, slices.Clone(l.taken)} }

// avoid keeps labels off a line and its points.
func (l *labeller) avoid(line []vg.Point) {
	const dots = 16 // stand for each stretch of the line
	for i, at := range line {
		l.taken = append(l.taken, around(at, vg.Point{X: 4, Y: 4}))
		for k := 1; k < dots && i > 0; k++ {
			l.taken = append(l.taken, around(at.Add(line[i-1].Sub(at).Scale(vg.Length(k)/dots)), vg.Point{X: 1, Y: 1}))
		}
	}
}

func (l *labeller) write(c draw.Canvas, label string, at vg.Point, ink color.Color) {
	style := l.style
	style.Color, style.Font.Size, style.XAlign, style.YAlign = ink, 12, text.XCenter, text.YCenter
	half := vg.Point{X: style.Width(label)/2 + 1, Y: style.Height(label) / 2}
	best, least := at, vg.Length(math.Inf(1))
	for _, gap := range [...]vg.Length{5, 11, 19} {
		for _, side := range sides {
			reach := gap / vg.Length(math.Hypot(float64(side.X), float64(side.Y)))
			centre := at.Add(vg.Point{X: side.X * (half.X + reach), Y: side.Y * (half.Y + reach)})
			if cost := l.covered(around(centre, half)) + gap; cost < least {
				best, least = centre, cost
			}
		}
	}
	l.taken = append(l.taken, around(best, half))
	c.FillText(style, best, label)
}

// covered returns the area of a box that is taken, or out of bounds.
func (l *labeller) covered(box vg.Rectangle) vg.Length {
	area := overlap(box, box) - overlap(box, l.bounds)
	for _, other := range l.taken {
		area += overlap(box, other)
	}
	return area
}

func around(centre, half vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
}

func overlap(a, b vg.Rectangle) vg.Length {
	return max(min(a.Max.X, b.Max.X)-max(a.Min.X, b.Min.X), 0) * max(min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y), 0)
}
