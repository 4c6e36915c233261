package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Series is a named line through points.
type Series struct {
	Name   string
	Points []Point
	Style
	// Optional marks a series that is hidden until a reader asks for it. No label
	// makes way for it, and it is cut off where it strays far from the others.
	Optional bool
}

// A Point is one measurement of a series.
type Point struct {
	X, Y  float64
	Label string // beside it, if not empty
	Large bool
}

// A Style tells a line from the others, with or without colour.
type Style struct {
	Color  color.RGBA
	Stroke Stroke
	Square bool // its points are, and not round
}

// A Stroke is a pattern of dashes, named as in CSS.
type Stroke string

// The strokes.
const (
	Solid  Stroke = "solid"
	Dashed Stroke = "dashed"
	Dotted Stroke = "dotted"
)

var dashes = map[Stroke][]vg.Length{Dashed: {6, 4}, Dotted: {2, 3}}

// Axes names the axes of a chart of lines, with their units. Logarithmic axes
// leave out points that are not positive, and linear ones start at 0.
type Axes struct {
	X, Y        string
	Logarithmic bool
}

// A Layer is one series, to be laid over its axes.
type Layer struct {
	Series
	SVG SVG
}

// Lines draws the axes, and each series on a clear layer of the same size, so
// that a style sheet can show or hide any of them.
func Lines(axes Axes, series []Series) (SVG, []Layer) {
	const height, titleHeight = 400, 26
	p, layers := newPlot(axes.X, ""), make([]Layer, len(series))
	for i, s := range series {
		s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(at Point) bool { return axes.Logarithmic && min(at.X, at.Y) <= 0 })
		layers[i].Series = s
	}
	p.X.Min, p.X.Max = extent(layers, func(at Point) float64 { return at.X })
	p.Y.Min, p.Y.Max = extent(layers, func(at Point) float64 { return at.Y })
	frame(&p.X, axes.Logarithmic)
	frame(&p.Y, axes.Logarithmic)
	p.Add(newGrid())

	var area draw.Canvas
	background := render(Width, height, paper, func(c draw.Canvas) {
		// The vertical axis is named above it: on a logarithmic scale, the library squeezes the chart to fit a label.
		title := p.X.Label.TextStyle
		title.XAlign, title.YAlign = text.XLeft, text.YTop
		c.FillText(title, vg.Point{X: c.Min.X, Y: c.Max.Y}, axes.Y)
		c = draw.Crop(c, 0, 0, 0, -titleHeight)
		p.Draw(c)
		area = p.DataCanvas(c)
	})

	shared := labeller{style: p.X.Tick.Label, bounds: area.Rectangle}
	for _, l := range layers {
		if !l.Optional {
			shared.avoid(places(p, area, l.Points))
		}
	}
	for _, optional := range []bool{false, true} {
		for i := range layers {
			if l := &layers[i]; l.Optional == optional {
				l.SVG = render(Width, height, nil, func(c draw.Canvas) {
					c.Rectangle = area.Rectangle
					l.draw(c, places(p, area, l.Points), &shared)
				})
			}
		}
	}
	return background, layers
}

// extent returns the range of one coordinate that a chart must show.
func extent(layers []Layer, of func(Point) float64) (low, high float64) {
	const stray = 1.4 // the factor by which optional series may widen it
	span := func(optional bool) (low, high float64) {
		low, high = math.Inf(1), math.Inf(-1)
		for _, l := range layers {
			for i := 0; i < len(l.Points) && l.Optional == optional; i++ {
				low, high = min(low, of(l.Points[i])), max(high, of(l.Points[i]))
			}
		}
		return low, high
	}
	low, high = span(false)
	lower, higher := span(true)
	return min(low, max(lower, low/stray)), max(high, min(higher, high*stray))
}

// places returns where points lie on a plot's data area.
func places(p *plot.Plot, area draw.Canvas, points []Point) []vg.Point {
	x, y := p.Transforms(&area)
	line := make([]vg.Point, len(points))
	for i, at := range points {
		line[i] = vg.Point{X: x(at.X), Y: y(at.Y)}
	}
	return line
}

func (s *Series) draw(c draw.Canvas, line []vg.Point, labels *labeller) {
	if s.Optional {
		labels = labels.clone()
		labels.avoid(line)
	}
	c.StrokeLines(draw.LineStyle{Color: s.Color, Width: 2, Dashes: dashes[s.Stroke]}, c.ClipLinesXY(line)...)
	for i, at := range s.Points {
		glyph := draw.GlyphStyle{Color: s.Color, Radius: 3, Shape: draw.CircleGlyph{}}
		if s.Square {
			glyph.Shape = draw.BoxGlyph{}
		}
		if at.Large {
			glyph.Radius = 5.5
		}
		if c.DrawGlyph(glyph, line[i]); at.Label != "" && c.Contains(line[i]) {
			labels.write(c, at.Label, line[i], s.Color)
		}
	}
}
