package train

import (
	"context"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// fitSnapshots trains entropy, if opts names it.
func fitSnapshots(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	if !opts.wants("entropy") {
		return nil, nil
	}
	opts.report("fitting entropy", 0)
	m, err := fitEntropy(ctx, t, t.Classes, p.fit, func(share float64) { opts.report("fitting entropy", share) })
	return []*predictor.Model{m}, err
}

// fitEntropy returns the entropy model of some classes, fitted on traces.
func fitEntropy(ctx context.Context, t *predictor.Training, classes []predictor.Class, traces []*trace.Trace, progress func(share float64)) (*predictor.Model, error) {
	training := *t
	training.Classes = classes
	m := &predictor.Model{Name: "entropy", Training: &training, Params: &snapshot.Params{}}
	cfg := m.Config()
	layouts, runs, err := Runs(ctx, cfg, traces)
	if err != nil {
		return nil, err
	}
	fitted, err := fit.Fit(ctx, layouts, runs, fit.Options{
		Seed: t.Seed, Tick: snapshot.NewSchedule(cfg.Tick, cfg.Rate).Period,
		Progress: func(done, total int) { progress(float64(done) / float64(total)) },
	})
	m.Params = &snapshot.Params{Entropy: fitted}
	return m, err
}

// Runs returns the whole numbers that a sender of snapshots makes of traces, in unbroken runs of ticks.
func Runs(ctx context.Context, cfg predictor.Config, traces []*trace.Trace) ([]*field.Layout, []fit.Run, error) {
	layouts, err := field.Layouts(cfg.Classes, cfg.Planar)
	if err != nil {
		return nil, nil, err
	}
	var runs []fit.Run
	err = parallel.Map(ctx, traces, func(ctx context.Context, tr *trace.Trace) ([]fit.Run, error) {
		replay, own := sim.NewReplay(tr), cfg
		own.Tick = replay.Tick(cfg)
		sender, err := snapshot.NewSender(snapshot.Options{Settings: own.Settings(), Classes: own.Classes})
		if err != nil {
			return nil, err
		}
		r := &runMaker{Sender: sender}
		if err := replay.Feed(ctx, own, r); err != nil {
			return nil, fmt.Errorf("%s: %w", tr.Name, err)
		}
		return r.runs, nil
	}, func(more []fit.Run) error {
		runs = append(runs, more...)
		return nil
	})
	return layouts, runs, err
}

// A runMaker is a [sim.Game] that keeps the rows of a sender's snapshots.
type runMaker struct {
	*snapshot.Sender
	runs  []fit.Run
	runOf []int // each entity's place among the runs, by its index
}

func (r *runMaker) Tick(now time.Duration, observations []predictor.Observation) error {
	if err := r.Sender.Tick(now, observations); err != nil {
		return err
	}
	for row := range r.Rows() {
		for int(row.Index) >= len(r.runOf) {
			r.runOf = append(r.runOf, 0)
		}
		if row.Starts {
			r.runOf[row.Index] = len(r.runs)
			r.runs = append(r.runs, fit.Run{Class: row.Class})
		}
		run := &r.runs[r.runOf[row.Index]]
		run.Numbers = append(run.Numbers, row.Numbers...)
	}
	return nil
}
