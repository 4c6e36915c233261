package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlreckon/mlreckon/report"
)

// A Series is a named line through points.
type Series struct {
	Name   string
	Points plotter.XYs
}

// Axes sets up a chart of lines. Logarithmic axes leave out points that are not positive,
// and linear ones start at 0. The vertical axis is for a caption to name: on a
// logarithmic scale, the library squeezes the chart to make room for a label.
type Axes struct {
	X           string
	Logarithmic bool
}

// A Layer is one series, to be laid over its axes.
type Layer struct {
	Name string
	SVG  SVG
}

// Lines draws the axes, and each series on a clear layer of the same size, so
// that a style sheet can colour and raise any of them.
func Lines(axes Axes, series []Series) (SVG, []Layer) {
	const height = 340
	p := newPlot(axes.X, "")
	points := make([]plotter.XYs, len(series))
	for i, s := range series {
		points[i] = slices.DeleteFunc(slices.Clone(s.Points), func(at plotter.XY) bool { return axes.Logarithmic && min(at.X, at.Y) <= 0 })
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = plotter.XYRange(slices.Concat(points...))
	frame(&p.X, axes.Logarithmic)
	frame(&p.Y, axes.Logarithmic)
	p.Add(newGrid())

	layers := make([]Layer, len(series))
	for i, s := range series {
		line := plotter.Line{XYs: points[i], LineStyle: draw.LineStyle{Color: Grey, Width: 1}}
		dots := plotter.Scatter{XYs: points[i], GlyphStyle: draw.GlyphStyle{Color: Grey, Radius: 2, Shape: draw.CircleGlyph{}}}
		layers[i] = Layer{s.Name, render(Width, height, color.Transparent, func(c draw.Canvas) {
			line.Plot(p.DataCanvas(c), p)
			dots.Plot(p.DataCanvas(c), p)
		})}
	}
	return render(Width, height, color.White, p.Draw), layers
}

// frame widens an axis past its data, and chooses its ticks.
func frame(axis *plot.Axis, logarithmic bool) {
	if !(axis.Max > 0) {
		axis.Min, axis.Max = 1, 1
	}
	axis.Max *= 1.06
	if !logarithmic {
		axis.Min, axis.Tick.Marker = 0, plot.TickerFunc(linearTicks)
		return
	}
	axis.Min /= 1.1
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
}

// roundNumbers returns 1, 2 and 5 times each power of ten, from low to high.
func roundNumbers(low, high float64) []float64 {
	var numbers []float64
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for _, digit := range [...]float64{1, 2, 5} {
			if v := digit * math.Pow10(power); v >= low && v <= high {
				numbers = append(numbers, v)
			}
		}
	}
	return numbers
}

// logTicks labels more than the library's, which gives a range under two decades one label or none.
func logTicks(low, high float64) []plot.Tick {
	numbers := roundNumbers(low, high)
	if len(numbers) < 3 {
		return linearTicks(low, high)
	}
	ticks := make([]plot.Tick, len(numbers))
	for i, v := range numbers {
		ticks[i] = plot.Tick{Value: v, Label: report.Number(v)}
	}
	return ticks
}

// linearTicks returns three to seven ticks, a round number apart.
func linearTicks(low, high float64) []plot.Tick {
	step := roundNumbers((high-low)/6.5, high-low)[0]
	var ticks []plot.Tick
	for i := range 7 {
		if v := (math.Ceil(low/step) + float64(i)) * step; v <= high {
			ticks = append(ticks, plot.Tick{Value: v, Label: report.Number(v + 0)})
		}
	}
	return ticks
}
