package page

import (
	"fmt"

	"gonum.org/v1/plot/plotter"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/sim"
)

// A figure is a chart with its caption. Layers, one for each predictor, lie over it.
type figure struct {
	Caption string
	SVG     chart.SVG
	Layers  []chart.Layer
}

// caption marks each figure, since a picture is often passed on without its page.
func (p *Page) caption(text string) string {
	return text + report.Caveat(p.outcome.Summary.Synthetic, nil)
}

func (p *Page) ranking() ([]figure, error) {
	var atThreshold, atError []chart.Bar
	for _, r := range p.ranked() {
		bar := chart.Bar{Label: r.Predictor, Ratio: r.OverDR.Messages, Color: chart.Grey}
		switch r.Predictor {
		case "dr":
			bar.Color = chart.Orange
		case p.rival():
			bar.Color = chart.Blue
		}
		atThreshold = append(atThreshold, bar)
		if bar.Ratio = (sim.Ratio{Value: r.AtEqualError}); r.AtEqualError == 0 {
			bar.Note = "–"
		}
		atError = append(atError, bar)
	}

	const axis = "messages over dr's"
	first, err := chart.Bars(chart.Width, axis, atThreshold)
	if err != nil || p.outcome.Training.Rate > 0 {
		return []figure{{Caption: p.caption("At equal rate"), SVG: first}}, err
	}
	second, err := chart.Bars(chart.Width, axis, atError)
	return []figure{{Caption: p.caption("At equal threshold"), SVG: first}, {Caption: p.caption("At equal mean error"), SVG: second}}, err
}

// A sweepView is the charts of a sweep, and the numbers behind them.
type sweepView struct {
	Figures []figure
	Tables  []report.Table
	Samples int
}

func newSweepView(reports []*sim.Report, figures ...figure) sweepView {
	v := sweepView{Figures: figures, Samples: int(reports[0].Results[0].Samples)}
	for _, r := range reports {
		table := report.Simulation(r)[0]
		table.Title += ": " + table.Notes[0]
		table.Notes = table.Notes[1:]
		v.Tables = append(v.Tables, table)
	}
	return v
}

func (p *Page) trafficView() sweepView {
	against := func(caption string, traffic func(sim.Result) float64) figure {
		return p.lines(caption, chart.Axes{X: "mean error", Logarithmic: true}, p.traffic,
			func(r sim.Result) plotter.XY { return plotter.XY{X: r.MeanError, Y: traffic(r)} })
	}
	return newSweepView(p.traffic,
		against("Messages for each 100 samples", func(r sim.Result) float64 { return 100 * float64(r.Messages) / float64(r.Samples) }),
		against("Payload in kbit/s, to one receiver", func(r sim.Result) float64 { return r.PayloadKbps }))
}

func (p *Page) latencyView() sweepView {
	against := func(caption string, distance func(sim.Result) float64) figure {
		return p.lines(caption, chart.Axes{X: "one-way latency, ms"}, p.latency,
			func(r sim.Result) plotter.XY { return plotter.XY{X: r.LatencyMS, Y: distance(r)} })
	}
	return newSweepView(p.latency,
		against("Mean error", func(r sim.Result) float64 { return r.MeanError }),
		against("99th percentile of error", func(r sim.Result) float64 { return r.P99Error }))
}

// lines draws a line for each predictor, with a point from each report.
func (p *Page) lines(caption string, axes chart.Axes, reports []*sim.Report, point func(sim.Result) plotter.XY) figure {
	series := make([]chart.Series, len(reports[0].Results))
	for _, step := range reports {
		for i, r := range step.Results {
			series[i] = chart.Series{Name: r.Predictor, Points: append(series[i].Points, point(r))}
		}
	}
	f := figure{Caption: p.caption(caption)}
	f.SVG, f.Layers = chart.Lines(axes, series)
	return f
}

func (p *Page) maps() ([]figure, []chart.Shade) {
	var cells []*chart.Map
	for _, m := range p.scene.maps {
		cells = append(cells, m.cells)
	}
	drawn, key := chart.Heat(cells...)
	figures := make([]figure, len(drawn))
	for i, m := range p.scene.maps {
		figures[i] = figure{Caption: p.caption(fmt.Sprintf("%s: %s updates", m.predictor, report.Count(m.updates))), SVG: drawn[i]}
	}
	return figures, key
}
