package page

import (
	"context"
	"time"

	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const (
	sweepSamples = 50_000 // each is replayed some 150 times
	sweepTraces  = 8
	// shortestExcerpt, in seconds, keeps first updates a small share of the traffic.
	shortestExcerpt = 30
)

// trafficPlans loosens the sender step by step: its threshold or, if it sends on a timer, its rate.
func trafficPlans(o *train.Outcome) []*sim.Plan {
	var plans []*sim.Plan
	for _, looser := range []float64{0.25, 0.5, 1, 2, 4} {
		plan := o.Plan()
		if plan.Config.Rate > 0 {
			plan.Config.Rate /= looser
		} else {
			plan.Thresholds = []float64{looser * o.Training.Threshold}
		}
		plans = append(plans, plan)
	}
	return plans
}

// latencyPlans delays by whole ticks. Error is scored only at the recorded
// samples, so a part of a tick would cost as much as all of it. It stops
// short of a delay that outlasts every track, which would leave nothing to score.
func latencyPlans(o *train.Outcome, traces []*trace.Trace) []*sim.Plan {
	longest := 0.0
	for _, tr := range traces {
		for _, track := range tr.Tracks {
			longest = max(longest, track.Samples[len(track.Samples)-1].T-track.Samples[0].T)
		}
	}
	step := min(trace.Duration(o.Training.WholeTicks(0.075)), link.MaxDelay/4)
	var plans []*sim.Plan
	for steps := range time.Duration(5) {
		if steps > 0 && (steps*step).Seconds() >= longest {
			break
		}
		plan := o.Plan()
		plan.Latencies = []time.Duration{steps * step}
		plans = append(plans, plan)
	}
	return plans
}

func sweep(ctx context.Context, plans []*sim.Plan, sources []trace.Source, progress func(share float64)) ([]*sim.Report, error) {
	reports := make([]*sim.Report, len(plans))
	for i, plan := range plans {
		progress(float64(i) / float64(len(plans)))
		var err error
		if reports[i], err = plan.Run(ctx, sources); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// excerpts returns about limit samples at most, from a few traces spread over the list.
func excerpts(traces []*trace.Trace, limit int) []*trace.Trace {
	total := 0
	for _, tr := range traces {
		total += tr.Samples()
	}
	if total <= limit {
		return traces
	}
	cuts := make([]*trace.Trace, min(len(traces), sweepTraces))
	for i := range cuts {
		cuts[i] = excerpt(traces[i*len(traces)/len(cuts)], limit/len(cuts))
	}
	return cuts
}

// excerpt returns about limit samples from the middle of a trace. A crowd that
// would use them up in a moment is thinned.
func excerpt(tr *trace.Trace, limit int) *trace.Trace {
	skip := (tr.Samples() - limit) / 2
	if skip <= 0 {
		return tr
	}
	from, _ := tr.Span()
	to, passed := from, 0
	for t, refs := range tr.Timeline().All() {
		if to = t; passed <= skip {
			from = t
		} else if passed >= skip+limit && t >= from+shortestExcerpt {
			break
		}
		passed += len(refs)
	}
	if cut := tr.Between(from, to); len(cut.Tracks) > 0 {
		tr = cut
	}
	return tr.Clone(limit)
}
