package app

import (
	"cmp"
	"context"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/trace"
)

// Scoring says what a command scores models on.
type Scoring struct {
	Input
	Window trace.Window // of each trace; see [Choose]
}

// An Evaluation is the two-phase models' scores.
type Evaluation struct {
	eval.Result
	InSample []string `json:"in_sample,omitempty"`
}

// Evaluate scores a folder's two-phase models as their paper does.
func (s *Scoring) Evaluate(ctx context.Context, folder Folder, progress Progress) (Evaluation, error) {
	models, err := cmp.Or(folder, DefaultFolder).TwoPhase()
	if err != nil {
		return Evaluation{}, err
	}
	selection, err := Choose(ctx, models, models[0].Training, s.Input, s.Window)
	if err != nil {
		return Evaluation{}, err
	}
	result, err := eval.TwoPhase(ctx, progress.through("scoring", selection.Sources()), models, models[0].Training.Seed)
	return Evaluation{result, selection.InSample()}, selection.Explain(err)
}
