package train

import (
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// tuneSamples is how many samples each trial of a setting is replayed on.
const tuneSamples = 60_000

// tuneBaselines returns the baselines that opts asks for, tuned on the part to fit.
func tuneBaselines(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	var tuned []*predictor.Model
	for _, name := range tunable() {
		if opts.tunes(name) {
			tuned = append(tuned, mustBaseline(name))
		}
	}
	if len(tuned) == 0 {
		return nil, nil
	}
	s := newScorer(t, p.fit, tuneSamples)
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

// tunable names the baselines that have something to tune. They are all for threshold updates.
func tunable() []string {
	return slices.DeleteFunc(predictor.Baselines(), func(name string) bool { return !mustBaseline(name).Untuned() })
}

func mustBaseline(name string) *predictor.Model {
	m, err := predictor.Baseline(name)
	if err != nil {
		panic(err)
	}
	return m
}
