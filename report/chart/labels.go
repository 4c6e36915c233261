package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A labeller puts each label on the side of its point where it covers least, and never on another label.
type labeller struct {
	style  text.Style
	bounds vg.Rectangle
	taken  []vg.Rectangle // by lines
	placed []vg.Rectangle // labels
}

type label struct {
	text   string
	centre vg.Point
	style  text.Style
}

// sides are the directions in which a label may stand, the best first.
var sides = [...]vg.Point{{X: 1, Y: 1}, {X: -1, Y: -1}, {Y: 1}, {Y: -1}, {X: 1}, {X: -1}, {X: -1, Y: 1}, {X: 1, Y: -1}}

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

// appendLabel places some words beside a point. It appends nothing if there is no room.
func (l *labeller) appendLabel(labels []label, words string, at vg.Point) []label {
	style := l.style
	style.XAlign, style.YAlign = text.XCenter, text.YCenter
	const widerFont, lineHeight = 1.25, 1.35 // a browser may lack the font that was measured
	half := vg.Point{X: widerFont * style.Width(words) / 2, Y: style.Font.Size * lineHeight / 2}
	var best vg.Point
	least := vg.Length(math.Inf(1))
	for _, gap := range [...]vg.Length{4, 10, 18, 26} {
		for _, side := range sides {
			reach := gap / vg.Length(math.Hypot(float64(side.X), float64(side.Y)))
			centre := at.Add(vg.Point{X: side.X * (half.X + reach), Y: side.Y * (half.Y + reach)})
			box := around(centre, half)
			if cost := l.covered(box) + gap; cost < least && l.isFree(box) {
				best = centre
				least = cost
			}
		}
	}
	if math.IsInf(float64(least), 1) {
		return labels
	}
	l.placed = append(l.placed, around(best, half))
	return append(labels, label{words, best, style})
}

// isFree reports whether a box is on the chart, its margin included, and clear of every label.
func (l *labeller) isFree(box vg.Rectangle) bool {
	const margin = 6
	inside := box.Min.X >= l.bounds.Min.X-margin && box.Max.X <= l.bounds.Max.X+margin &&
		box.Min.Y >= l.bounds.Min.Y-margin && box.Max.Y <= l.bounds.Max.Y+margin
	return inside && !slices.ContainsFunc(l.placed, func(other vg.Rectangle) bool { return overlap(box, other) > 0 })
}

// covered returns the area of a box that lines take.
func (l *labeller) covered(box vg.Rectangle) (area vg.Length) {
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
