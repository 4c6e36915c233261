package train

import (
	"context"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// tuneSamples is how many samples each trial of a baseline is replayed on.
const tuneSamples = 60_000

func tuneKinematic(ctx context.Context, j *judge, _ []trace.NPC) (*predictor.Model, error) {
	type k = predictor.Kinematic
	t := j.training
	dials := []dial[k]{
		{func(k *k) *float64 { return &k.Turn }, []float64{0, 0.25, 0.5, 0.75, 1}},
		{func(k *k) *float64 { return &k.Anticipate }, scaled(t.Tick, -0.2, 0, 0.2, 0.5, 1)},
		{func(k *k) *float64 { return &k.Shrink }, []float64{0, 0.03, 0.08, 0.15, 0.25}},
		{func(k *k) *float64 { return &k.Thrust }, []float64{0, 0.2, 0.5}},
		{func(k *k) *float64 { return &k.Baseline }, scaled(t.Tick, 0, 2, 4)},
		{func(k *k) *float64 { return &k.Damping }, scaled(1/t.Tick, 0, 0.01, 0.04, 0.15)},
		{func(k *k) *float64 { return &k.Window }, scaled(t.Tick, 0, 2, 3)},
		{func(k *k) *float64 { return &k.Coarser }, []float64{0, 1, 2}},
	}
	if t.Lookahead > 0 {
		dials = append([]dial[k]{{func(k *k) *float64 { return &k.Recent }, []float64{0, 0.25, 0.5, 0.75, 1}}}, dials...)
	}
	if !t.Planar {
		dials = append(dials, dial[k]{func(k *k) *float64 { return &k.Fall }, []float64{0, 0.25, 0.5, 1}})
	}
	return tune(ctx, j, j.byMessages, k{}, func(k k) *predictor.Model {
		return &predictor.Model{Name: "kinematic", Training: t, Kinematic: &k}
	}, dials)
}

func tuneMAADR(ctx context.Context, j *judge, _ []trace.NPC) (*predictor.Model, error) {
	type m = predictor.MAADR
	const never = predictor.MAADRNever
	start, err := predictor.Baseline("maadr")
	if err != nil {
		return nil, err
	}
	return tune(ctx, j, j.byMessages, *start.MAADR, func(m m) *predictor.Model {
		return &predictor.Model{Name: "maadr", Training: j.training, MAADR: &m}
	}, []dial[m]{
		{func(m *m) *float64 { return &m.Twist }, []float64{0.1, 3, 30, never}},
		{func(m *m) *float64 { return &m.Thrust }, []float64{1, 5, 25, 100, never}},
		{func(m *m) *float64 { return &m.Turn }, []float64{0.05, 0.3, 1, 3, never}},
	})
}

func tuneAnt(ctx context.Context, j *judge, npcs []trace.NPC) (*predictor.Model, error) {
	type a = predictor.Ant
	start, err := predictor.Baseline("ant")
	if err != nil {
		return nil, err
	}
	start.Ant.NPCs = npcs
	return tune(ctx, j, j.byMessages, *start.Ant, func(a a) *predictor.Model {
		return &predictor.Model{Name: "ant", Training: j.training, Ant: &a}
	}, []dial[a]{
		{func(a *a) *float64 { return &a.Inertia }, []float64{0, 0.25, 0.5, 0.8}},
		{func(a *a) *float64 { return &a.Pull }, []float64{0.25, 1, 4, 16}},
		{func(a *a) *float64 { return &a.Cell }, []float64{2, 8, 32}},
		{func(a *a) *float64 { return &a.Lifetime }, []float64{1, 10, 100}},
		{func(a *a) *float64 { return &a.Power }, []float64{1, 2}},
		{func(a *a) *float64 { return &a.Spread }, []float64{0.2, 0.6}},
	})
}

// tuneBaselines returns kinematic, maadr and ant, each tuned on the part to fit.
func tuneBaselines(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	j := newJudge(t, p.fit, tuneSamples)
	tuners := []func(context.Context, *judge, []trace.NPC) (*predictor.Model, error){tuneKinematic, tuneMAADR, tuneAnt}
	var tuned []*predictor.Model
	for i, tuner := range tuners {
		opts.report("tuning baselines", float64(i)/float64(len(tuners)))
		m, err := tuner(ctx, j, opts.NPCs)
		if err != nil {
			return nil, err
		}
		tuned = append(tuned, m)
	}
	opts.report("tuning baselines", 1)
	return tuned, nil
}
