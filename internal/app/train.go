package app

import (
	"context"

	"github.com/mlreckon/mlreckon/train"
)

// Training is a training run as a user asks for it.
type Training struct {
	Input
	Options      train.Options
	NPCFile, Map string
	Folder       Folder // for the models; empty if they are not to be saved
}

// Train fits the models and saves them.
func (t *Training) Train(ctx context.Context, progress Progress) (*train.Outcome, error) {
	if err := t.Folder.Writable(); err != nil {
		return nil, err
	}
	outcome, err := t.Run(ctx, progress)
	if err != nil {
		return nil, err
	}
	return outcome, t.Folder.Save(outcome.Models)
}

// Run fits the models.
func (t *Training) Run(ctx context.Context, progress Progress) (*train.Outcome, error) {
	opts := t.Options
	opts.Progress = progress
	sources, err := t.open(ctx, &opts)
	if err != nil {
		return nil, err
	}
	return train.Run(ctx, sources, opts)
}
