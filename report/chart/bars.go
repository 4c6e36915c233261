package chart

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlreckon/mlreckon/sim"
)

// A Bar is one ratio to a baseline. With a zero Ratio it is an empty row.
type Bar struct {
	Label string // on the axis
	Note  string // after the value
	Ratio sim.Ratio
	Color color.Color
}

// longestBar is where bars are cut short, so that one bad predictor does not flatten the rest.
const longestBar = 1.5

// Cut reports whether the bar is drawn shorter than it is. Its value is then marked with ».
func (b Bar) Cut() bool { return b.Ratio.Value > longestBar }

// HasWhisker reports whether the bar's interval is drawn.
func (b Bar) HasWhisker() bool { return b.Ratio.Interval.Low < min(b.Ratio.Interval.High, longestBar) }

// Bars draws ratios as bars, from the top down, with their intervals and a line at 1.
func Bars(w vg.Length, axis string, bars []Bar) (SVG, error) {
	const row = 23
	p := newPlot(axis, "")
	grid := newGrid()
	grid.Horizontal.Color = nil
	bottom := 0.5 - float64(len(bars))
	p.Add(grid, &plotter.Line{
		XYs:       plotter.XYs{{X: 1, Y: bottom}, {X: 1, Y: 0.5}},
		LineStyle: draw.LineStyle{Color: ink, Width: 1, Dashes: []vg.Length{4, 3}},
	})

	var ticks plot.ConstantTicks
	var values plotter.XYLabels
	for i, bar := range bars {
		y := -float64(i)
		if bar.Label != "" {
			ticks = append(ticks, plot.Tick{Value: y, Label: bar.Label})
		}
		label := bar.Note
		if bar.Ratio.Value > 0 {
			if err := addBar(p, bar, y, row-6); err != nil {
				return "", err
			}
			label = fmt.Sprintf("%.2f  %s", bar.Ratio.Value, bar.Note)
		}
		if bar.Cut() {
			label = "» " + label
		}
		values.XYs = append(values.XYs, plotter.XY{Y: y})
		values.Labels = append(values.Labels, label)
	}

	// The values stand in a column past the longest bar, clear of the line at 1.
	for i := range values.XYs {
		values.XYs[i].X = p.X.Max
	}
	labels, err := plotter.NewLabels(values)
	if err != nil {
		return "", err
	}
	labels.Offset = vg.Point{X: 10, Y: 1}
	for i := range labels.TextStyle {
		setText(&labels.TextStyle[i])
		labels.TextStyle[i].YAlign = text.YCenter
	}
	p.Add(labels)
	p.X.Min = 0
	p.Y.Tick.Marker = ticks
	p.X.Tick.Marker = plot.ConstantTicks{{Label: "0"}, {Value: 0.5, Label: "0.5"}, {Value: 1, Label: "1"}, {Value: longestBar, Label: "1.5"}}
	return render(w, vg.Length(row*len(bars)+64), paper, func(c draw.Canvas) { p.Draw(draw.Crop(c, 0, -labels.Offset.X, 0, 0)) }), nil
}

func addBar(p *plot.Plot, bar Bar, y float64, thickness vg.Length) error {
	value := min(bar.Ratio.Value, longestBar)
	box, err := plotter.NewBarChart(plotter.Values{value}, thickness)
	if err != nil {
		return err
	}
	box.Horizontal = true
	box.XMin = y
	box.Color = bar.Color
	box.LineStyle.Width = 0
	p.Add(box)
	if in := bar.Ratio.Interval; bar.HasWhisker() {
		p.Add(&plotter.XErrorBars{
			XYs:       plotter.XYs{{X: in.Low, Y: y}},
			XErrors:   plotter.XErrors{{High: min(in.High, longestBar) - in.Low}},
			LineStyle: draw.LineStyle{Color: ink, Width: 1.2}, CapWidth: 7,
		})
	}
	return nil
}
