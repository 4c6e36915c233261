package chart

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

func TestBarsLabelEachValue(t *testing.T) {
	svg, err := Bars(Wide, "axis", []Bar{
		{Label: "<b>&", Note: "long", Ratio: sim.Ratio{Value: 2.5}, Color: Grey},
		{},
		{Note: "short", Ratio: sim.Ratio{Value: 0.8, Interval: stats.Interval{Low: 0.7, High: 0.9}}, Color: Blue},
	})
	if err != nil {
		t.Fatal(err)
	}
	got := texts(t, svg)
	for _, want := range []string{"<b>&", "» 2.50  long", "0.80  short"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestLinesLabelAnyRange(t *testing.T) {
	for _, points := range [][]Point{nil, {{}}, {{X: 3, Y: 3}}, {{}, {X: 1e-9, Y: 2}, {X: 7e-9, Y: 3e9}}} {
		for _, logarithmic := range []bool{false, true} {
			axes, layers := Lines(Narrow, Axes{Logarithmic: logarithmic}, []Series{{Name: "a", Points: points}})
			if got := texts(t, axes); len(got) < 4 || len(texts(t, layers[0].SVG)) != min(len(layers[0].Points), 1) {
				t.Errorf("%v, logarithmic %v: the axes say %q", points, logarithmic, got)
			}
		}
	}
}

func TestLabelsOfOnePlaceStandApart(t *testing.T) {
	var series []Series
	for _, name := range []string{"a", "b", "c", "d"} {
		series = append(series, Series{Name: name, Points: []Point{{X: 1, Y: 1, Label: "10"}, {X: 2, Y: 3}}, Style: Style{Color: Blue}})
	}
	_, layers := Lines(Narrow, Axes{}, series)
	places := make(map[string]bool)
	for _, l := range layers {
		places[regexp.MustCompile(`<text x="[^"]*" y="[^"]*"`).FindString(string(l.SVG))] = true
	}
	if len(places) != len(series) || places[""] {
		t.Errorf("%d labels stand at %v", len(series), places)
	}
}

func TestThemedChartsHaveNoColourOfTheirOwn(t *testing.T) {
	svg, err := Bars(Wide, "axis", []Bar{{Label: "a", Ratio: sim.Ratio{Value: 0.8, Interval: stats.Interval{Low: 0.7, High: 0.9}}, Color: Pink}})
	if themed := svg.Themed(); err != nil || strings.Contains(themed, "#") || !strings.Contains(themed, "var(--"+ColorName(Pink)+")") {
		t.Errorf("got error %v and\n%s", err, themed)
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
		drawn, key := Heat(Wide, "m", quiet, busy)
		var got []string
		for _, shade := range key {
			got = append(got, shade.Counts)
		}
		if diff := cmp.Diff(want, got); diff != "" || (drawn[0] == drawn[1]) != (most == 0) {
			t.Errorf("at most %d: wrong maps or key: %s", most, diff)
		}
	}
}
