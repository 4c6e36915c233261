package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Series is a line through points, with its name at the last.
type Series struct {
	Name   string
	Points []Point
	Style
}

// A Point is one measurement of a series.
type Point struct {
	X, Y  float64
	Label string // beside it, if not empty and there is room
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
func Lines(width vg.Length, axes Axes, series []Series) (SVG, []Layer) {
	const height, titleHeight = 340, 26
	p := newPlot(axes.X, "")
	layers := make([]Layer, len(series))
	for i, s := range series {
		s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(at Point) bool { return axes.Logarithmic && min(at.X, at.Y) <= 0 })
		layers[i].Series = s
		for _, at := range s.Points {
			p.X.Min, p.X.Max = min(p.X.Min, at.X), max(p.X.Max, at.X)
			p.Y.Min, p.Y.Max = min(p.Y.Min, at.Y), max(p.Y.Max, at.Y)
		}
	}
	xTicks, yTicks := frame(&p.X, axes.Logarithmic), frame(&p.Y, axes.Logarithmic)
	p.X.Tick.Marker = spaced{xTicks, p.X.Tick.Label, width - axisRoom}
	p.Y.Tick.Marker = yTicks
	p.Add(newGrid())

	var area draw.Canvas
	background := render(width, height, paper, func(c draw.Canvas) {
		// The vertical axis is named above it: on a logarithmic scale, the library squeezes the chart to fit a label.
		title := p.X.Label.TextStyle
		title.XAlign, title.YAlign = text.XLeft, text.YTop
		c.FillText(title, vg.Point{X: c.Min.X, Y: c.Max.Y}, axes.Y)
		c = draw.Crop(c, 0, 0, 0, -titleHeight)
		p.Draw(c)
		area = p.DataCanvas(c)
	})

	lines := make([][]vg.Point, len(layers))
	for i, l := range layers {
		lines[i] = places(p, area, l.Points)
	}
	labels := placeLabels(layers, lines, &labeller{style: p.X.Tick.Label, bounds: area.Rectangle})
	for i := range layers {
		layers[i].SVG = render(width, height, nil, func(c draw.Canvas) {
			c.Rectangle = area.Rectangle
			layers[i].draw(c, lines[i])
			for _, l := range labels[i] {
				l.style.Color = layers[i].Color
				c.FillText(l.style, l.centre, l.text)
			}
		})
	}
	return background, layers
}

// placeLabels returns each layer's labels. The names come first, at the lines' ends, in case there is not room for all.
func placeLabels(layers []Layer, lines [][]vg.Point, placer *labeller) [][]label {
	for _, line := range lines {
		placer.avoid(line)
	}
	labels := make([][]label, len(layers))
	for i, line := range lines {
		if len(line) > 0 {
			labels[i] = placer.appendLabel(labels[i], layers[i].Name, line[len(line)-1])
		}
	}
	for i, line := range lines {
		for k, at := range layers[i].Points {
			if at.Label != "" {
				labels[i] = placer.appendLabel(labels[i], at.Label, line[k])
			}
		}
	}
	return labels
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

func (s *Series) draw(c draw.Canvas, line []vg.Point) {
	c.StrokeLines(draw.LineStyle{Color: s.Color, Width: 2, Dashes: dashes[s.Stroke]}, c.ClipLinesXY(line)...)
	for i, at := range s.Points {
		glyph := draw.GlyphStyle{Color: s.Color, Radius: 3, Shape: draw.CircleGlyph{}}
		if s.Square {
			glyph.Shape = draw.BoxGlyph{}
		}
		if at.Large {
			glyph.Radius = 5.5
		}
		c.DrawGlyph(glyph, line[i])
	}
}
