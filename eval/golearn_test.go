package eval_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/trees"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/trace"
)

var _ eval.Classifier = base.Classifier(nil)

func ExampleGolearn() {
	ctx := context.Background()
	city := data.City(data.CitySeed)
	opts := features.TableOptions{Tick: 1, Step: 1, ViewRadius: 100, TeleportSpeed: 70, NPCs: data.CityNPCs()}
	rows, err := features.Rows(ctx, city.Cut(trace.Window{To: 300}), opts)
	if err != nil {
		log.Fatal(err)
	}
	id3, err := eval.Golearn("id3", trees.NewID3DecisionTree(0), rows)
	if err != nil {
		log.Fatal(err)
	}

	result, err := eval.Compare(ctx, []trace.Source{trace.Loaded(city.Cut(trace.Hour(8)))}, opts, 1, id3)
	if err != nil {
		log.Fatal(err)
	}
	// Golearn breaks ties at random, so the accuracy moves a little between runs.
	score := result.Classifiers[0]
	fmt.Println(score.Model, "beats always saying hit:", score.Phase1Accuracy > result.DRHitRate)
	// Output: id3 beats always saying hit: true
}

// parrot answers with the labels of the grid that it is asked about.
type parrot struct{ fitted base.FixedDataGrid }

func (p *parrot) Fit(grid base.FixedDataGrid) error { p.fitted = grid; return nil }

func (p *parrot) Predict(grid base.FixedDataGrid) (base.FixedDataGrid, error) { return grid, nil }

func TestGolearnSeesInputsAndNoTestLabels(t *testing.T) {
	nan := float32(math.NaN())
	rows := &features.Table{
		Columns: []features.Column{
			{Name: "x"},
			{Name: "constant", Input: true},
			{Name: "empty", Input: true},
			{Name: "distance", Input: true},
			{Name: "function", Kind: features.Nominal, Levels: []string{"Banker", "Trainer"}, Input: true},
		},
		Values: [][]float32{{1, 2, 3}, {7, 7, 7}, {nan, nan, nan}, {10, 30, nan}, {1, 0, nan}},
		Time:   []float64{0, 1, 2},
		Hit:    []bool{true, false, true},
	}
	var p parrot
	contestant, err := eval.Golearn("parrot", &p, rows)
	if err != nil {
		t.Fatal(err)
	}
	for row, want := range []string{"[10.00 Trainer hit]", "[30.00 Banker miss]", "[32.00 (none) hit]"} {
		var got []string
		for _, spec := range base.ResolveAttributes(p.fitted, p.fitted.AllAttributes()) {
			got = append(got, spec.GetAttribute().GetStringFromSysVal(p.fitted.Get(spec, row)))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("row %d is %v, want %s", row, got, want)
		}
	}
	if got, err := contestant.Answer(t.Context(), rows); err != nil || fmt.Sprint(got.Hit) != "[false false false]" {
		t.Errorf("repeating the labels gave %v, %v", got.Hit, err)
	}
	if _, err := eval.Golearn("parrot", &p, &features.Table{}); err == nil {
		t.Error("an empty table was fitted")
	}
}
