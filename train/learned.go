package train

import (
	"context"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/train/traffic"
)

// fitLearned trains those of lead and path that opts names.
func fitLearned(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	var fitted []*predictor.Model
	for _, name := range []string{"lead", "path"} {
		if !opts.wants(name) {
			continue
		}
		s := newScorer(t, p.choose, MaxSamples)
		model := func(l *learned.Model) *predictor.Model { return &predictor.Model{Name: name, Training: t, Params: l} }
		params, err := traffic.Fit(ctx, p.fit, traffic.Options{
			Training: t, Bends: name == "path",
			Cost: func(l *learned.Model) (float64, error) {
				counts, err := s.counts(ctx, model(l))
				return s.byMessages(counts[0]), err
			},
			Progress: func(share float64) { opts.report("fitting "+name, share) },
		})
		if err != nil {
			return nil, err
		}
		cost, err := s.withinPayload(ctx, 0.95) // a margin, as other play will differ
		if err != nil {
			return nil, err
		}
		m := model(params)
		if err := tune(ctx, s, cost, m); err != nil {
			return nil, err
		}
		fitted = append(fitted, m)
	}
	return fitted, nil
}
