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
	if !opts.wantsUpdates() { // they are all for threshold updates
		return nil, nil
	}
	s := newScorer(t, p.fit, tuneSamples).withScreening()
	tuned := slices.DeleteFunc(baselines(), func(m *predictor.Model) bool { return !m.Untuned() })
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

func baselines() (models []*predictor.Model) {
	for _, name := range predictor.Baselines() {
		models = append(models, mustBaseline(name))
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
