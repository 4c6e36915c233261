package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// model returns the scenario's entropy model. If there is a folder of models, it is read from there, or else stored there.
func (s *scenario) model(ctx context.Context, models string, progress io.Writer) (*predictor.Model, error) {
	if models == "" {
		return s.train(ctx, progress)
	}
	path := filepath.Join(models, s.folder, "entropy.mlreckon")
	m, err := predictor.Load(path)
	if err == nil {
		if err := s.accept(ctx, m); err != nil {
			return nil, fmt.Errorf("%s: %w: delete it to train another", path, err)
		}
		return m, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	m, err = s.train(ctx, progress)
	if err != nil {
		return nil, err
	}
	return m, whole.Write(path, func(w io.Writer) error {
		_, err := m.WriteTo(w)
		return err
	})
}

func (s *scenario) train(ctx context.Context, progress io.Writer) (*predictor.Model, error) {
	fmt.Fprintf(progress, "%s: training entropy\n", s.name)
	opts := s.training
	opts.Models = []string{"entropy"}
	opts.Seed = seed
	outcome, err := train.Run(ctx, s.fit, opts)
	if err != nil {
		return nil, err
	}
	return outcome.Models[slices.Index(train.Names(outcome.Models), "entropy")], nil
}

// accept reports why a stored model would give a wrong table, if it would.
func (s *scenario) accept(ctx context.Context, m *predictor.Model) error {
	if m.ClientFile() == nil || m.Training.Rate != 0 {
		return errors.New("it is not an entropy model for every tick")
	}
	wanted := s.training.Training(m.Training.Game).Classes
	if got, want := sim.Describe(m.Training.Classes), sim.Describe(wanted); got != want {
		return fmt.Errorf("it is for the fields %s, and not %s", got, want)
	}
	for _, source := range s.measured {
		tr, err := source.Load(ctx)
		if err != nil {
			return err
		}
		if m.Training.Saw(tr.Fingerprint(), trace.Whole()) {
			return fmt.Errorf("it was trained on %s, which is to be measured", source.Name)
		}
	}
	return nil
}
