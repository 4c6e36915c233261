package chart

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot/plotter"

	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/sim"
)

// texts returns what a chart says, and fails unless it is well formed.
func texts(t *testing.T, svg SVG) []string {
	t.Helper()
	var doc struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(svg), &doc); err != nil || strings.Contains(string(svg), "NaN") {
		t.Fatalf("a bad chart (%v):\n%s", err, svg)
	}
	return doc.Texts
}

func game(name string, ratios map[string]float64) Game {
	g := Game{Name: name}
	for predictor, v := range ratios {
		ratio := sim.Ratio{Value: v, Interval: stats.Interval{Low: v - 0.05, High: v + 0.05}}
		g.Report.Results = append(g.Report.Results, sim.Result{Predictor: predictor, OverDR: sim.Ratios{Messages: ratio}})
	}
	return g
}

func TestSavings(t *testing.T) {
	ratios := map[string]float64{"dr": 1, "kinematic": 2.5, "lead": 0.8, "path": 0.6}
	games := []Game{game("<b>&", ratios), game("city", ratios)}
	games[1].Report.Synthetic = true
	svg, err := Savings(games)
	if err != nil {
		t.Fatal(err)
	}
	got := texts(t, svg)
	for _, want := range []string{"<b>&", "city (synthetic data)", "» 2.50  kinematic", "0.80  lead", "0.60  path"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}

	delete(ratios, "lead")
	if _, err := Savings([]Game{game("short", ratios)}); err == nil || !strings.Contains(err.Error(), "short has 0 results for lead") {
		t.Errorf("with a predictor missing: %v", err)
	}
}

func TestLinesLabelAnyRange(t *testing.T) {
	for _, points := range []plotter.XYs{nil, {{}}, {{X: 3, Y: 3}}, {{}, {X: 1e-9, Y: 2}, {X: 7e-9, Y: 3e9}}} {
		for _, logarithmic := range []bool{false, true} {
			axes, layers := Lines(Axes{Logarithmic: logarithmic}, []Series{{"a", points}})
			if got := texts(t, axes); len(got) < 4 || len(texts(t, layers[0].SVG)) > 0 {
				t.Errorf("%v, logarithmic %v: the axes say %q", points, logarithmic, got)
			}
		}
	}
}

func TestHeatSharesOneScale(t *testing.T) {
	for most, want := range map[int][]string{
		0: {"0", "1"}, 3: {"0", "1", "2", "3"}, 64: {"0", "1–2", "3–4", "5–8", "9–16", "17–32", "33–64"},
	} {
		quiet, busy := &Map{Side: 10}, &Map{Side: 10}
		quiet.Visit(5, 5, false)
		busy.Visit(5, 5, false)
		for range most {
			busy.Visit(5, 5, true)
			quiet.Visit(10, -1, true)
		}
		drawn, key := Heat(quiet, busy)
		var got []string
		for _, shade := range key {
			got = append(got, shade.Counts)
		}
		if diff := cmp.Diff(want, got); diff != "" || (drawn[0] == drawn[1]) != (most == 0) {
			t.Errorf("at most %d: wrong maps or key: %s", most, diff)
		}
	}
}
