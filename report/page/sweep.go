package page

import (
	"context"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const sweepSamples = 50_000 // each is replayed some 200 times

// multiples are those of the trained threshold, period or step that a sweep tries.
var multiples = []float64{0.25, 0.5, 1, 2, 4}

// poorLink is a connection that a game must still play well on.
var poorLink = link.Config{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.02}

// sweeps holds the simulations of excerpts of the held-out part.
type sweeps struct {
	updates, snapshots []trial // one for each of the multiples
	latency            []trial
	poor               []trial // on the poor link, unless the tracks are too short for a delay
}

// A trial is one simulation of a sweep.
type trial struct {
	setting float64 // what the sweep varies
	plan    *sim.Plan
	*sim.Report
}

// sweep runs every sweep. Only the featured models are tried on the poor link, where each frame is drawn.
func sweep(ctx context.Context, o *train.Outcome, featured []*predictor.Model, progress func(share float64)) (sweeps, error) {
	sample := excerpts(o.HeldOut, sweepSamples)
	s := sweeps{updates: updateTrials(o), snapshots: snapshotTrials(o), latency: latencyTrials(o, sample)}
	if len(s.latency) > 1 {
		plan := o.Plan()
		plan.Models, plan.Network.Link, plan.Latencies = featured, poorLink, []time.Duration{poorLink.Latency}
		s.poor = []trial{{plan: plan}}
	}
	all := [][]trial{s.updates, s.snapshots, s.latency, s.poor}
	done, total := 0, len(slices.Concat(all...))
	for _, trials := range all {
		for i := range trials {
			progress(float64(done) / float64(total))
			var err error
			if trials[i].Report, err = trials[i].plan.Run(ctx, loaded(sample)); err != nil {
				return sweeps{}, err
			}
			done++
		}
	}
	return s, nil
}

// quick returns a copy of a plan that does not draw each frame, and so measures no pops or view delay.
func quick(plan *sim.Plan) *sim.Plan {
	plan = new(*plan)
	plan.Speed = 0
	return plan
}

// updateTrials loosens the threshold step by step or, if updates are sent on a timer, lowers its rate.
func updateTrials(o *train.Outcome) (trials []trial) {
	for _, looser := range multiples {
		t := trial{setting: looser * o.Training.Threshold, plan: quick(o.Plan())}
		t.plan.Models = slices.DeleteFunc(t.plan.Models, (*predictor.Model).Snapshots)
		if o.Training.Rate > 0 {
			t.setting = o.Training.Rate / looser
			t.plan.Config.Rate = t.setting
		} else {
			t.plan.Thresholds = []float64{t.setting}
		}
		trials = append(trials, t)
	}
	return trials
}

// snapshotTrials sends the position alone, in ever longer steps.
func snapshotTrials(o *train.Outcome) (trials []trial) {
	for _, looser := range multiples {
		pos := coarsePosition(o)
		pos.Step *= looser
		plan := quick(o.Coarse)
		plan.Config.Classes = sim.DefaultClasses(o.Training.Game, []predictor.Field{pos})
		trials = append(trials, trial{setting: pos.Step, plan: plan})
	}
	return trials
}

// coarsePosition returns the field with which snapshots have about dead reckoning's mean error.
func coarsePosition(o *train.Outcome) predictor.Field { return o.Coarse.Config.Classes[0].Fields[0] }

// latencyTrials delays by whole ticks. Error is scored only at the recorded
// samples, so a part of a tick would cost as much as all of it. It stops
// short of a delay that outlasts every track, which would leave nothing to score.
func latencyTrials(o *train.Outcome, traces []*trace.Trace) (trials []trial) {
	longest := 0.0
	for _, tr := range traces {
		for _, track := range tr.Tracks {
			longest = max(longest, track.Samples[len(track.Samples)-1].T-track.Samples[0].T)
		}
	}
	step := min(trace.Duration(o.Training.WholeTicks(0.075)), link.MaxDelay/4)
	for steps := range time.Duration(5) {
		if steps > 0 && (steps*step).Seconds() >= longest {
			break
		}
		plan := quick(o.Plan())
		plan.Latencies = []time.Duration{steps * step}
		trials = append(trials, trial{setting: 1000 * (steps * step).Seconds(), plan: plan})
	}
	return trials
}
