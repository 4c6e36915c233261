package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/sim"
)

// A figure is a chart with its caption. Layers, one for each predictor, lie over it.
type figure struct {
	Caption, Note string
	SVG           chart.SVG
	Layers        []chart.Layer
}

// figures are charts that stand side by side, and the numbers that they plot.
type figures struct {
	Figures []figure
	Tables  []report.Table
}

// caption marks each figure, since a picture is often passed on without its page.
func (p *Page) caption(text string) string {
	return text + report.Caveat(p.outcome.Summary.Synthetic, nil)
}

// style returns how a predictor is drawn, all over the page. Baselines are dashed, and snapshots square.
func (p *Page) style(name string) chart.Style {
	switch name {
	case "delta":
		return chart.Style{Color: chart.Green, Stroke: chart.Dashed, Square: true}
	case "entropy":
		return chart.Style{Color: chart.Blue, Stroke: chart.Solid, Square: true}
	case "dr":
		return chart.Style{Color: chart.Orange, Stroke: chart.Dashed}
	case p.rival():
		return chart.Style{Color: chart.Pink, Stroke: chart.Solid}
	}
	return chart.Style{Color: chart.Grey, Stroke: chart.Dotted}
}

func (p *Page) ranking() (figures, error) {
	all := p.outcome.Summary.Results
	bytes, err := p.bars("Position alone, at dr's mean error", "Payload (multiples of dr's)", all, p.atEqualError)
	if err != nil {
		return figures{}, err
	}
	caption := "Threshold updates, at one threshold"
	if p.outcome.Training.Rate > 0 {
		caption = "Updates on a timer, at one rate"
	}
	updates := slices.DeleteFunc(slices.Clone(all), func(r sim.Result) bool { return r.Snapshots })
	messages, err := p.bars(caption, "Messages (multiples of dr's)", updates, func(r sim.Result) sim.Ratio { return r.OverDR.Messages })
	return figures{[]figure{bytes, messages}, append([]report.Table{p.rateTable()}, report.Simulation(p.outcome.Summary)...)}, err
}

// bars draws a ratio of each result, the least first, with a note on whatever marks it drew.
func (p *Page) bars(caption, axis string, results []sim.Result, ratio func(sim.Result) sim.Ratio) (figure, error) {
	var bars []chart.Bar
	for _, r := range results {
		bar := chart.Bar{Label: r.Predictor, Ratio: ratio(r), Color: p.style(r.Predictor).Color}
		if bar.Ratio.Value == 0 {
			bar.Note = "–"
		}
		bars = append(bars, bar)
	}
	slices.SortStableFunc(bars, func(a, b chart.Bar) int {
		return cmp.Or(cmp.Compare(a.Note, b.Note), cmp.Compare(a.Ratio.Value, b.Ratio.Value))
	})
	notes := []string{"Shorter is better."}
	for _, mark := range []struct {
		drawn func(chart.Bar) bool
		note  string
	}{
		{chart.Bar.HasWhisker, "A whisker spans the 95% interval, where a bar has one."},
		{chart.Bar.Cut, "» marks a bar that is cut short."},
		{func(b chart.Bar) bool { return b.Note != "" }, "– means that dr was not run at that error."},
	} {
		if slices.ContainsFunc(bars, mark.drawn) {
			notes = append(notes, mark.note)
		}
	}
	svg, err := chart.Bars(chart.Width, axis, bars)
	return figure{Caption: p.caption(caption), Note: strings.Join(notes, " "), SVG: svg}, err
}

// A point is one predictor's result in one trial of a sweep.
type point struct {
	sim.Result
	setting, label string // for a table, and for a chart
	trained        bool   // the models were trained for this setting
}

// tradeOff sets both kinds of replication's bytes against their error.
func (p *Page) tradeOff() figures {
	var points []point
	add := func(trials []trial, setting, unit string) {
		for i, t := range trials {
			label := report.Number(t.setting) + unit
			for _, r := range t.Results {
				points = append(points, point{r, setting + " " + label, label, multiples[i] == 1})
			}
		}
	}
	if add(p.sweeps.snapshots, "step", ""); p.outcome.Training.Rate > 0 {
		add(p.sweeps.updates, "rate", " Hz")
	} else {
		add(p.sweeps.updates, "threshold", "")
	}
	return figures{
		Figures: []figure{
			p.lines("Payload against error", meanError, avatarBits, true, points),
			p.lines("With packet, UDP and IP headers", meanError, wireRate, true, points),
		},
		Tables: []report.Table{p.sweepTable("Bytes against error", points, meanError, avatarBits, payloadRate, wireRate)},
	}
}

func (p *Page) latencies() figures {
	var points []point
	for _, t := range p.sweeps.latency {
		for _, r := range t.Results {
			points = append(points, point{Result: r, setting: report.Number(t.setting) + " ms"})
		}
	}
	return figures{
		Figures: []figure{
			p.lines("The usual error", latency, meanError, false, points),
			p.lines("The worst errors", latency, p99Error, false, points),
		},
		Tables: []report.Table{p.sweepTable("Error against latency", points, meanError, p99Error, payloadRate, wireRate)},
	}
}

// byPredictor returns the points of each predictor, in the order of the page's keys.
func (p *Page) byPredictor(points []point) (lines [][]point) {
	for _, name := range p.names() {
		lines = append(lines, slices.DeleteFunc(slices.Clone(points), func(at point) bool { return at.Predictor != name }))
	}
	return lines
}

// lines draws a line for each predictor, and names it at its last point.
func (p *Page) lines(caption string, x, y measure, logarithmic bool, points []point) figure {
	var series []chart.Series
	for _, line := range p.byPredictor(points) {
		name := line[0].Predictor
		s := chart.Series{Name: name, Style: p.style(name), Optional: !slices.Contains(p.featured(), name)}
		for _, at := range line {
			s.Points = append(s.Points, chart.Point{X: x.of(at.Result), Y: y.of(at.Result), Label: at.label, Large: at.trained})
		}
		last := &s.Points[len(line)-1]
		last.Label = strings.TrimSpace(name + " " + last.Label)
		series = append(series, s)
	}
	f := figure{Caption: p.caption(caption)}
	f.SVG, f.Layers = chart.Lines(chart.Axes{X: x.String(), Y: y.String(), Logarithmic: logarithmic}, series)
	return f
}

func (p *Page) maps() ([]figure, []chart.Shade) {
	var cells []*chart.Map
	for _, m := range p.scene.maps {
		cells = append(cells, m.cells)
	}
	drawn, key := chart.Heat(distanceUnit, cells...)
	maps := make([]figure, len(drawn))
	for i, m := range p.scene.maps {
		maps[i] = figure{Caption: p.caption(fmt.Sprintf("%s: %s updates", m.predictor, report.Count(m.updates))), SVG: drawn[i]}
	}
	return maps, key
}
