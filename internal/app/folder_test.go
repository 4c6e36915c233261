package app_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// motions returns what a model predicts at every sample of a trace.
func motions(cfg predictor.Config, tr *trace.Trace) ([]predictor.Motion, error) {
	advisor, err := predictor.NewAdvisor(cfg)
	if err != nil {
		return nil, err
	}
	var all []predictor.Motion
	for now, refs := range tr.Timeline().All() {
		avatars := features.AppendObserved(nil, tr, refs)
		if err := advisor.Tick(trace.Duration(now), avatars); err != nil {
			return nil, err
		}
		for _, o := range avatars {
			m, _ := advisor.Motion(o.ID)
			all = append(all, m)
		}
	}
	return all, nil
}

func TestASavedModelPredictsAsBefore(t *testing.T) {
	t.Parallel()
	npcs := []trace.NPC{{Function: "Banker", X: 30, Y: 30}, {Function: "Trainer", X: 10, Y: 40}}
	outcome, err := train.Run(t.Context(), []trace.Source{trace.Loaded(play.Random(1, 12, 300))}, train.Options{Step: 300 * time.Millisecond, NPCs: npcs})
	if err != nil {
		t.Fatal(err)
	}
	trained := outcome.Models
	folder := app.Folder(t.TempDir())
	if err := folder.Save(trained); err != nil {
		t.Fatal(err)
	}
	loaded, err := folder.Load(train.Names(trained))
	if err != nil {
		t.Fatal(err)
	}
	for i, m := range trained {
		if m.Snapshots() {
			if client, err := os.ReadFile(filepath.Join(string(folder), "entropy.client")); err != nil || !slices.Equal(client, loaded[i].ClientFile()) || len(client) == 0 {
				t.Errorf("the client's file differs from the model's; error %v", err)
			}
			continue
		}
		for seed := range uint64(4) {
			tr := play.Random(seed, 8, 100)
			before, err := motions(m.Config(), tr)
			if err != nil {
				t.Fatal(err)
			}
			if after, err := motions(loaded[i].Config(), tr); err != nil || !slices.Equal(before, after) {
				t.Errorf("%s, seed %d: the predictions changed; error %v", m.Name, seed, err)
			}
		}
	}
}
