package train

import (
	"context"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/features"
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
	layouts, err := snapshot.Layouts(cfg.Classes, cfg.Planar)
	if err != nil {
		return nil, nil, err
	}
	var runs []fit.Run
	err = parallel.Map(ctx, traces, func(ctx context.Context, tr *trace.Trace) ([]fit.Run, error) {
		replay, own := sim.NewReplay(tr), cfg
		own.Tick = replay.Tick(cfg)
		r := &runMaker{
			layouts: layouts, schedule: snapshot.NewSchedule(own.Tick, cfg.Rate),
			world: features.NewWorld(own.Settings().World(features.Needs{})),
		}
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

// A runMaker is a [sim.Game] that keeps the numbers of every snapshot.
type runMaker struct {
	layouts  []*field.Layout
	schedule snapshot.Schedule
	world    *features.World // which tells teleports as the sender's does
	now      float64
	avatars  []runEnd // by the world's index
	runs     []fit.Run
}

type runEnd struct {
	class  int
	latest []int32 // nil if there is no avatar
	run    int     // its place among the runs, plus one; 0 if the next snapshot starts one
}

func (r *runMaker) Remove(id uint64) { r.world.Remove(r.now, id) }

func (r *runMaker) Tick(now time.Duration, observations []predictor.Observation) error {
	r.now = now.Seconds()
	for i := range observations {
		o := &observations[i]
		index := int(r.world.Observe(r.now, o).Index)
		if index == len(r.avatars) {
			r.avatars = append(r.avatars, runEnd{})
		}
		end, layout := &r.avatars[index], r.layouts[o.Class]
		previous := end.latest
		if previous == nil {
			*end = runEnd{class: o.Class, latest: make([]int32, layout.Width)}
		}
		state := field.State{Pos: o.Pos, Vel: o.Vel, Facing: o.Facing, Rotation: o.Rotation, Values: o.Values}
		if err := layout.Quantise(end.latest, previous, &state); err != nil {
			return err
		}
	}
	moved, removed := r.world.Advance(r.now)
	for _, a := range removed {
		r.avatars[a.Index] = runEnd{}
	}
	for _, a := range moved {
		if a.Teleported() {
			r.avatars[a.Index].run = 0
		}
	}
	if r.schedule.Advance(now) > 0 {
		r.keep()
	}
	return nil
}

func (r *runMaker) keep() {
	for i := range r.avatars {
		end := &r.avatars[i]
		if end.latest == nil {
			continue
		}
		if end.run == 0 {
			r.runs = append(r.runs, fit.Run{Class: end.class})
			end.run = len(r.runs)
		}
		run := &r.runs[end.run-1]
		run.Numbers = append(run.Numbers, end.latest...)
	}
}
