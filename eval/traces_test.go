package eval_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/trace"
)

var cityView = features.TableOptions{Tick: 1, Step: 1, ViewRadius: 100, TeleportSpeed: 70}

func fitTree(t *testing.T, tr *trace.Trace) *predictor.Model {
	t.Helper()
	rows, err := features.Rows(t.Context(), tr, cityView)
	if err != nil {
		t.Fatal(err)
	}
	hit, hitErr := models.REPTree{}.FitClassifier(t.Context(), twophase.Inputs(rows), rows.Hit, 1)
	turn, turnErr := models.REPTree{}.FitAngle(t.Context(), twophase.Inputs(rows), rows.Turn, features.Tolerance, 1)
	if err := errors.Join(hitErr, turnErr); err != nil {
		t.Fatal(err)
	}
	return &predictor.Model{Name: "reptree", Params: &twophase.Model{View: cityView, Hit: hit, CutOff: 0.5, Turn: turn}}
}

func TestTwoPhaseScoresEverySource(t *testing.T) {
	city := data.City(data.CitySeed)
	tree := fitTree(t, city.Cut(trace.Hour(0)))
	var sources []trace.Source
	var avatars, rows int
	for hour := 8; hour <= 9; hour++ {
		tr := city.Cut(trace.Hour(hour))
		table, err := features.Rows(t.Context(), tr, cityView)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, trace.Loaded(tr))
		avatars += tr.Avatars()
		rows += table.Len()
	}

	got, err := eval.TwoPhase(t.Context(), sources, []*predictor.Model{{Name: "dr"}, tree}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if want := (eval.Data{Traces: 2, Avatars: avatars, Step: 1, Synthetic: true}); got.Data != want || got.Rows != rows {
		t.Errorf("got %d rows of %+v, want %d of %+v", got.Rows, got.Data, rows, want)
	}
	if len(got.Models) != 1 || got.Models[0].GainInterval.Low <= 0 {
		t.Errorf("the tree alone should be listed, and beat dead reckoning: %+v", got.Models)
	}
}

func TestTwoPhaseRefusals(t *testing.T) {
	withView := func(name string, step float64) *predictor.Model {
		view := cityView
		view.Step = step
		return &predictor.Model{Name: name, Params: &twophase.Model{View: view}}
	}
	still := func(tick float64) []trace.Source {
		track := trace.Track{ID: "1", Samples: []trace.Sample{{T: 0}, {T: tick}, {T: 2 * tick}}}
		return []trace.Source{trace.Loaded(&trace.Trace{Name: "still.csv", Tracks: []trace.Track{track}})}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	one := []*predictor.Model{withView("mlp", 1)}
	refusal := func(_ eval.Result, err error) error { return err }

	for want, err := range map[string]error{
		"no two-phase model":         refusal(eval.TwoPhase(t.Context(), still(1), []*predictor.Model{{Name: "dr"}}, 1)),
		"models mlp and lwl":         refusal(eval.TwoPhase(t.Context(), still(1), append(one, withView("lwl", 2)), 1)),
		"no avatar moves":            refusal(eval.TwoPhase(t.Context(), still(1), one, 1)),
		"still.csv: its tick of 2 s": refusal(eval.TwoPhase(t.Context(), still(2), one, 1)),
		"context canceled":           refusal(eval.TwoPhase(cancelled, still(1), one, 1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
