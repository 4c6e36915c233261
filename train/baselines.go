package train

import (
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// tuneSamples is how many samples each trial of a baseline is replayed on.
const tuneSamples = 60_000

// tuneBaselines returns every baseline that has something to tune, tuned on the part to fit.
func tuneBaselines(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	if slices.Equal(opts.Models, []string{"entropy"}) { // they are all for threshold updates
		return nil, nil
	}
	s, tuned := newScorer(t, p.fit, tuneSamples), baselines(true)
	for i, m := range tuned {
		opts.report("tuning baselines", float64(i)/float64(len(tuned)))
		if drawn, ok := m.Params.(interface{ SetNPCs([]trace.NPC) }); ok {
			drawn.SetNPCs(opts.NPCs)
		}
		m.Training = t
		if err := tune(ctx, s, s.byMessages, m); err != nil {
			return nil, err
		}
	}
	opts.report("tuning baselines", 1)
	return tuned, nil
}

// baselines returns those that have something to tune, or those that have not.
func baselines(tunable bool) (models []*predictor.Model) {
	for _, name := range predictor.Baselines() {
		if m := mustBaseline(name); m.Untuned() == tunable {
			models = append(models, m)
		}
	}
	return models
}

func mustBaseline(name string) *predictor.Model {
	m, err := predictor.Baseline(name)
	if err != nil {
		panic(err)
	}
	return m
}
