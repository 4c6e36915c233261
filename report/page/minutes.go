package page

import (
	"strconv"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/chart"
)

// byMinute shows how soon learning pays, beside a shipped model and no model. A model
// that is sent to the client is in the bytes of the minute in which it went.
func (p *Page) byMinute() figures {
	const bytesAxis, minuteAxis = "Whole packets (% of delta's)", "Play since the start (minutes)"
	models := p.featuredOf("delta", "chain", "online", "entropy")
	if len(models) == 0 {
		return figures{}
	}
	delta := p.outcome.Result("delta").WireByMinute
	table := report.Table{
		Title:  p.caption("Whole packets against delta's, minute by minute"),
		Header: []string{"Predictor", "Minute", "In that minute", "Since the start"},
	}
	var each, soFar []chart.Series
	for _, m := range models {
		wire := p.outcome.Result(m.Name).WireByMinute
		inMinute := chart.Series{Name: m.Name, Style: p.style(m.Name)}
		sinceStart := inMinute
		var sum, deltaSum int64
		for i := range min(len(wire), len(delta)) {
			sum += wire[i]
			deltaSum += delta[i]
			if delta[i] == 0 {
				continue
			}
			ratio := float64(wire[i]) / float64(delta[i])
			ratioSoFar := float64(sum) / float64(deltaSum)
			inMinute.Points = append(inMinute.Points, chart.Point{X: float64(i + 1), Y: 100 * ratio})
			sinceStart.Points = append(sinceStart.Points, chart.Point{X: float64(i + 1), Y: 100 * ratioSoFar})
			if m.Name != "delta" {
				table.Add(m.Name, strconv.Itoa(i+1), report.Change(ratio).String(), report.Change(ratioSoFar).String())
			}
		}
		each = append(each, inMinute)
		soFar = append(soFar, sinceStart)
	}
	axes := chart.Axes{X: minuteAxis, Y: bytesAxis}
	return figures{
		Figures: []figure{p.lines("In each minute", axes, each), p.lines("Since the start", axes, soFar)},
		Tables:  []report.Table{table},
	}
}
