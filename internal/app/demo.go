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

// Demo trains on the synthetic city. The outcome's summary and the two-phase
// scores are those of the city's test hour.
func Demo(ctx context.Context, progress Progress) (*train.Outcome, eval.Result, error) {
	t := Training{Options: train.Options{Seed: 1, Holdout: train.DefaultHoldout}}
	outcome, sources, err := t.Run(ctx, progress)
	if err != nil {
		return nil, eval.Result{}, err
	}
	test := progress.through("testing on hour 8", Select(nil, sources, trace.Hour(demoTestHour)).Sources())
	hits, err := eval.TwoPhase(ctx, test, outcome.Models, t.Options.Seed)
	if err == nil {
		err = outcome.Score(ctx, test)
	}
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
