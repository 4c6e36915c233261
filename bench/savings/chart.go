package main

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/sim"
)

// A game is one game's simulation, at one threshold and one latency.
type game struct {
	name   string
	report sim.Report
}

// draw shows, for each game, the messages of kinematic,
// lead and path over dead reckoning's.
func draw(games []game) (chart.SVG, error) {
	predictors := []string{"kinematic", "lead", "path"}
	colors := []color.Color{chart.Grey, chart.Sky, chart.Blue}
	var bars []chart.Bar
	for _, game := range games {
		group := make([]chart.Bar, len(predictors))
		for i, name := range predictors {
			results := slices.DeleteFunc(slices.Clone(game.report.Results), func(r sim.Result) bool { return r.Predictor != name })
			if len(results) != 1 {
				return "", fmt.Errorf("%s has %d results for %s, and the chart needs one", game.name, len(results), name)
			}
			if results[0].Untuned {
				name += " (untuned)"
			}
			group[i] = chart.Bar{Note: name, Ratio: results[0].OverDR.Messages, Color: colors[i]}
		}
		group[len(group)/2].Label = game.name + report.Caveat(game.report.Synthetic, game.report.InSample)
		bars = append(bars, chart.Bar{}) // a gap before the group
		bars = append(bars, group...)
	}
	return chart.Bars(620, "Messages over dead reckoning's, with 95% intervals; under 1 is a saving", bars[1:])
}
