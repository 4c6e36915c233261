package app

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// DemoAvatars is how many avatars the demo puts in view by default. The city's test hour has only a few at a time.
const DemoAvatars = 64

// Demo trains on the synthetic city. The outcome's summary and the two-phase
// scores are those of the city's test hour.
func Demo(ctx context.Context, scenario train.Scenario, progress Progress) (*train.Outcome, eval.Result, error) {
	test := data.City(data.CitySeed).Cut(trace.Hour(demoTestHour))
	t := Training{Options: train.Options{Seed: 1, Holdout: train.DefaultHoldout, Scenario: scenario, Test: []*trace.Trace{test}}}
	outcome, err := t.Run(ctx, progress)
	if err != nil {
		return nil, eval.Result{}, err
	}
	hits, err := eval.TwoPhase(ctx, []trace.Source{trace.Loaded(test)}, outcome.Models, t.Options.Seed)
	return outcome, hits, err
}

// WriteCity writes the synthetic city and its NPCs into a folder, and returns the two files.
func WriteCity(folder string) (city, npcs string, err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", "", err
	}
	city, npcs = filepath.Join(folder, "synthetic-city.txt"), filepath.Join(folder, "synthetic-npcs.csv")
	return city, npcs, whole.Write(city, func(cityW io.Writer) error {
		return whole.Write(npcs, func(npcW io.Writer) error { return data.WriteCity(cityW, npcW, data.CitySeed) })
	})
}
