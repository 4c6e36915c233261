package main

import (
	"context"
	"os"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

// setup is what all comparisons share.
type setup struct {
	sources []trace.Source
	label   string // names the data, and says if it is synthetic
	game    features.Game
	view    features.TableOptions
	dir     string // for files that peers read; removed at the end

	wekaEpochs int
}

func newSetup(ctx context.Context, path string, step float64) (*setup, error) {
	s := &setup{sources: []trace.Source{data.CitySource(data.CitySeed)}, label: "the demo city"}
	npcs := data.CityNPCs()
	var err error
	if path != "" {
		s.label = path
		npcs = nil
		s.sources, err = ingest.Sources(ctx, []string{path}, ingest.Options{})
		if err != nil {
			return nil, err
		}
	}
	s.game, err = features.Survey(ctx, s.sources)
	if err != nil {
		return nil, err
	}
	if s.game.Synthetic {
		s.label += " (synthetic)"
	}
	s.view = s.game.Table(step, npcs)
	s.dir, err = os.MkdirTemp("", "mlreckon-bench-")
	return s, err
}
