package train

import (
	"context"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/train/traffic"
)

// fitLearned trains those of lead and path that opts names.
func fitLearned(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	var fitted []*predictor.Model
	for _, name := range []string{"lead", "path"} {
		if !opts.wants(name) {
			continue
		}
		j := newJudge(t, p.choose, MaxSamples)
		model := func(l predictor.Learned) *predictor.Model {
			return &predictor.Model{Name: name, Training: t, Learned: &l}
		}
		learned, err := traffic.Fit(ctx, p.fit, traffic.Options{
			Training: t, Bends: name == "path",
			Cost: func(l *predictor.Learned) (float64, error) {
				counts, err := j.counts(ctx, model(*l))
				return j.byMessages(counts[0]), err
			},
			Progress: func(share float64) { opts.report("fitting "+name, share) },
		})
		if err != nil {
			return nil, err
		}
		m, err := tuneCoding(ctx, j, *learned, model)
		if err != nil {
			return nil, err
		}
		fitted = append(fitted, m)
	}
	return fitted, nil
}

// tuneCoding chooses how finely the velocity is sent, and the hint that makes it cheap.
func tuneCoding(ctx context.Context, j *judge, learned predictor.Learned, model func(predictor.Learned) *predictor.Model) (*predictor.Model, error) {
	type l = predictor.Learned
	cost, err := j.withinPayload(ctx, 0.95) // a margin, as other play will differ
	if err != nil {
		return nil, err
	}
	return tune(ctx, j, cost, learned, model, []dial[l]{
		{func(l *l) *float64 { return &l.Steps.Shrink }, []float64{0, 0.08, 0.2}},
		{func(l *l) *float64 { return &l.Steps.Vel }, scaled(learned.Steps.Vel, 0.6, 1, 1.6, 2.5, 4)},
	})
}
