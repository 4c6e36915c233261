package chart

import (
	"errors"
	"fmt"
	"image/color"
	"slices"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

// A Game is one game's simulation, at one threshold and one latency.
type Game struct {
	Name   string
	Report sim.Report
}

// Savings draws the README's chart: for each game, the messages of kinematic,
// lead and path over dead reckoning's.
func Savings(games []Game) (SVG, error) {
	if len(games) == 0 {
		return "", errors.New("there is no game to draw")
	}
	predictors, colors := []string{"kinematic", "lead", "path"}, []color.Color{Grey, Sky, Blue}
	var bars []Bar
	for _, game := range games {
		group := make([]Bar, len(predictors))
		for i, name := range predictors {
			results := slices.DeleteFunc(slices.Clone(game.Report.Results), func(r sim.Result) bool { return r.Predictor != name })
			if len(results) != 1 {
				return "", fmt.Errorf("%s has %d results for %s, and the chart needs one", game.Name, len(results), name)
			}
			if results[0].Untuned {
				name += " (untuned)"
			}
			group[i] = Bar{Note: name, Ratio: results[0].OverDR.Messages, Color: colors[i]}
		}
		group[len(group)/2].Label = game.Name + report.Caveat(game.Report.Synthetic, game.Report.InSample)
		bars = append(append(bars, Bar{}), group...)
	}
	return drawBars(620, "Messages over dead reckoning's, with 95% intervals; under 1 is a saving", bars[1:])
}
