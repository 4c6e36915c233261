package page

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/sim"
)

// A figure is a chart with its caption.
type figure struct {
	Caption, Note string
	Drawings      []drawing // one for each of the widths
}

// A drawing is a chart at one width. Layers, one for each predictor, lie over it.
type drawing struct {
	Class  string
	SVG    chart.SVG
	Layers []chart.Layer
}

// widths are those that each chart is drawn at, with their classes in the style sheet.
var widths = []struct {
	class string
	width vg.Length
}{{"wide", chart.Wide}, {"narrow", chart.Narrow}}

// figures are charts that stand side by side, and the numbers that they plot.
type figures struct {
	Figures []figure
	Tables  []report.Table
}

// Lines returns the lines of the first chart, which are those of the others too.
func (f figures) Lines() []chart.Layer { return f.Figures[0].Drawings[0].Layers }

// caption marks each figure, since a picture is often passed on without its page.
func (p *Page) caption(text string) string {
	return text + report.Caveat(p.outcome.Summary.Synthetic, nil)
}

// style returns how a predictor is drawn, all over the page. No two featured ones have the same dashes and points, or colour.
func (p *Page) style(name string) chart.Style {
	switch name {
	case "delta":
		return chart.Style{Color: chart.Green, Stroke: chart.Dashed, Square: true}
	case "chain":
		return chart.Style{Color: chart.Charcoal, Stroke: chart.Dotted, Square: true}
	case "online":
		return chart.Style{Color: chart.Violet, Stroke: chart.Solid}
	case "entropy":
		return chart.Style{Color: chart.Blue, Stroke: chart.Solid, Square: true}
	case "dr":
		return chart.Style{Color: chart.Orange, Stroke: chart.Dashed}
	case p.rival():
		return chart.Style{Color: chart.Pink, Stroke: chart.Dotted}
	}
	return chart.Style{Color: chart.Grey, Stroke: chart.Dotted}
}

func (p *Page) ranking() (figures, error) {
	o := p.outcome
	baseline := p.advice.Baseline
	ranking := figures{Tables: []report.Table{p.rankingTable(baseline)}}
	bytes, err := p.bars("Whole packets", "Bytes (times "+baseline+"'s)", p.listed(), p.advice.Over)
	ranking.Figures = append(ranking.Figures, bytes)
	if err != nil || !o.ComparesUpdates {
		return ranking, err
	}
	updates := slices.DeleteFunc(slices.Clone(o.Summary.Results), func(r sim.Result) bool { return r.Snapshots })
	messages, err := p.bars("Messages of threshold updates", "Messages (times dr's)", updates, func(r sim.Result) sim.Ratio { return r.OverDR.Messages })
	ranking.Figures = append(ranking.Figures, messages)
	return ranking, err
}

// bars draws a ratio of each result, the least first, with a note on whatever marks it drew.
func (p *Page) bars(caption, axis string, results []sim.Result, ratio func(sim.Result) sim.Ratio) (figure, error) {
	var bars []chart.Bar
	for _, r := range results {
		bars = append(bars, chart.Bar{Label: r.Predictor, Ratio: ratio(r), Color: p.style(r.Predictor).Color})
	}
	slices.SortStableFunc(bars, func(a, b chart.Bar) int { return cmp.Compare(a.Ratio.Value, b.Ratio.Value) })
	f := figure{Caption: p.caption(caption), Note: "Shorter is better."}
	if slices.ContainsFunc(bars, chart.Bar.HasWhisker) {
		f.Note += " A whisker spans the 95% interval."
	}
	if slices.ContainsFunc(bars, chart.Bar.Cut) {
		f.Note += " » marks a bar that is cut short."
	}
	for _, w := range widths {
		svg, err := chart.Bars(w.width, axis, bars)
		if err != nil {
			return figure{}, err
		}
		f.Drawings = append(f.Drawings, drawing{Class: w.class, SVG: svg})
	}
	return f, nil
}

// A point is one predictor's result in one trial of a sweep.
type point struct {
	sim.Result
	setting   string // the value of what the sweep varies
	inSummary bool
}

// linesOf returns each featured predictor's points, from the trials that it was in.
func (p *Page) linesOf(trials []trial, setting func(trial, sim.Result) float64) (lines [][]point) {
	for _, name := range p.featured() {
		var line []point
		for _, t := range trials {
			if r := t.Result(name); r.Predictor == name {
				line = append(line, point{r, report.Number(setting(t, r)), t.Report == p.outcome.Summary})
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// tradeOff sets bytes against error.
func (p *Page) tradeOff() figures {
	lines := p.linesOf(p.precision, func(t trial, r sim.Result) float64 {
		if r.Snapshots {
			return t.step
		}
		return r.Threshold
	})
	plot := func(caption string, y measure) figure {
		series := p.series(lines, meanError, y)
		for i, s := range series {
			for k := range s.Points {
				if s.Name == "delta" || s.Name == "dr" { // the others' settings are the same
					s.Points[k].Label = lines[i][k].setting
				}
			}
		}
		return p.lines(caption, chart.Axes{X: meanError.String(), Y: y.String(), Logarithmic: true}, series)
	}
	return figures{
		Figures: []figure{plot("Whole packets against error", wireRate), plot("Payload against error", payloadRate)},
		Tables:  []report.Table{p.sweepTable("Bytes against error", "Step or threshold ("+distanceUnit+")", lines, meanError, wireRate, payloadRate)},
	}
}

func (p *Page) latencies() figures {
	lines := p.linesOf(p.latency, func(_ trial, r sim.Result) float64 { return r.LatencyMS })
	plot := func(caption string, y measure) figure {
		return p.lines(caption, chart.Axes{X: latency.String(), Y: y.String()}, p.series(lines, latency, y))
	}
	plots := []figure{plot("Bytes against latency", wireRate), plot("View delay against latency", viewDelay)}
	if p.outcome.ComparesUpdates { // that of snapshots does not change
		plots = append(plots, plot("Error against latency", meanError), plot("Pops against latency", pops))
	}
	table := p.sweepTable("The effects of latency", latency.String(), lines, wireRate, payloadRate, viewDelay, meanError, pops)
	return figures{Figures: plots, Tables: []report.Table{table}}
}

// series returns a series for each line. One whose figures were not measured has no points.
func (p *Page) series(lines [][]point, x, y measure) []chart.Series {
	series := make([]chart.Series, len(lines))
	for i, line := range lines {
		name := line[0].Predictor
		series[i] = chart.Series{Name: name, Style: p.style(name)}
		for _, at := range line {
			if p.measured(at.Result, x) && p.measured(at.Result, y) {
				series[i].Points = append(series[i].Points, chart.Point{X: x.of(at.Result), Y: y.of(at.Result), Large: at.inSummary})
			}
		}
	}
	return series
}

func (p *Page) lines(caption string, axes chart.Axes, series []chart.Series) figure {
	f := figure{Caption: p.caption(caption)}
	for _, w := range widths {
		svg, layers := chart.Lines(w.width, axes, series)
		f.Drawings = append(f.Drawings, drawing{w.class, svg, layers})
	}
	return f
}

func (p *Page) maps() (maps []figure, key []chart.Shade) {
	var cells []*chart.Map
	for _, m := range p.scene.maps {
		cells = append(cells, m.cells)
		maps = append(maps, figure{Caption: p.caption(fmt.Sprintf("%s: %s updates made here", m.predictor, report.Count(m.updates)))})
	}
	for _, w := range widths {
		var drawn []chart.SVG
		drawn, key = chart.Heat(w.width, distanceUnit, cells...)
		for i := range maps {
			maps[i].Drawings = append(maps[i].Drawings, drawing{Class: w.class, SVG: drawn[i]})
		}
	}
	return maps, key
}
