package main

import (
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/sim"
)

func TestDrawNeedsEveryPredictor(t *testing.T) {
	city := game{name: "city", report: sim.Report{Synthetic: true}}
	for _, name := range []string{"kinematic", "lead", "path"} {
		if _, err := draw([]game{city}); err == nil || !strings.Contains(err.Error(), "city has 0 results for "+name) {
			t.Errorf("without %s: %v", name, err)
		}
		city.report.Results = append(city.report.Results, sim.Result{Predictor: name, OverDR: sim.Ratios{Messages: sim.Ratio{Value: 0.8}}})
	}
	svg, err := draw([]game{city})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"city (synthetic data)", "0.80  kinematic", "0.80  lead", "0.80  path"} {
		if !strings.Contains(string(svg), want) {
			t.Errorf("the chart lacks %q", want)
		}
	}
}
