package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// extraPops is how many more pops an avatar-minute than delta's threshold updates may have, and still replace snapshots.
const extraPops = 1

// rougher is how many times dr's mean error or pops another threshold predictor may have, and still replace it.
const rougher = 1.2

// recommend chooses on some worlds, and simulates the summary on the outcome's own.
func (o *Outcome) recommend(ctx context.Context, chooseOn []trace.Source, opts *Options) error {
	opts.report("comparing", 0)
	plan := o.Plan()
	tested := len(o.Worlds) > 0
	if tested {
		plan.SkipEqualError = true
		if !o.ComparesUpdates {
			plan.Speed = 0 // pops do not decide among snapshots
		}
	}
	choices, err := simulate(ctx, plan, chooseOn)
	if err != nil {
		return err
	}
	o.choose(choices)
	if tested {
		opts.report("comparing", 0.4)
		o.Summary, err = simulate(ctx, o.Plan(), o.Worlds)
		if err != nil {
			return err
		}
	} else {
		o.Summary = choices
		o.Summary.InSample = Names(o.Models)
	}
	o.confirm()
	return nil
}

func simulate(ctx context.Context, plan *sim.Plan, worlds []trace.Source) (*sim.Report, error) {
	report, err := plan.Run(ctx, worlds)
	if errors.Is(err, sim.ErrNothingArrived) {
		return nil, fmt.Errorf("too little play for this link: %w", err)
	}
	return report, err
}

// choose picks the best of each kind of replication, and then the kind.
func (o *Outcome) choose(choices *sim.Report) {
	dr, delta := choices.Result("dr"), choices.Result("delta")
	o.Undecided = !dr.OverDelta.Wire.Interval.Known()
	snapshots, updates := o.cheapest(choices, delta), o.cheapest(choices, dr)
	o.BestSnapshots, o.BestUpdates = snapshots.Predictor, updates.Predictor

	updatesWin := updates.WireBytes < snapshots.WireBytes && IsSmooth(updates, delta)
	if !o.ComparesSnapshots || o.ComparesUpdates && updatesWin {
		o.Recommended = o.BestUpdates
	} else {
		o.Recommended = o.BestSnapshots
	}
}

// confirm goes back to a baseline where the summary contradicts the choice.
// It picks no other winner, since the summary would then be no test of it.
func (o *Outcome) confirm() {
	dr, delta := o.Result("dr"), o.Result("delta")
	if o.Result(o.BestSnapshots).WireBytes > delta.WireBytes {
		o.BestSnapshots = "delta"
	}
	if updates := o.Result(o.BestUpdates); updates.WireBytes > dr.WireBytes || o.cost(updates) > o.cost(dr) || IsRough(updates, dr) {
		o.BestUpdates = "dr"
	}
	updatesLose := o.ComparesSnapshots && o.Result(o.BestUpdates).WireBytes > delta.WireBytes
	if o.Best().Snapshots || updatesLose {
		o.Recommended = o.BestSnapshots
	} else {
		o.Recommended = o.BestUpdates
	}
}

// IsRough reports whether a threshold predictor has clearly more error or pops than dr.
func IsRough(r, dr sim.Result) bool {
	// Where dr is all but exact, a multiple of its error says nothing.
	const unnoticed = 0.1 // of the threshold
	return r.MeanError > max(rougher*dr.MeanError, dr.MeanError+unnoticed*dr.Threshold) || r.PopsPerMinute > rougher*dr.PopsPerMinute+extraPops
}

// IsSmooth reports whether a predictor has about as few pops as delta.
func IsSmooth(r, delta sim.Result) bool { return r.PopsPerMinute <= delta.PopsPerMinute+extraPops }

// cheapest returns the result, of a baseline's kind, that costs least for the work it asks of the user.
func (o *Outcome) cheapest(choices *sim.Report, baseline sim.Result) sim.Result {
	best := baseline
	for _, r := range choices.Results {
		if r.Snapshots != baseline.Snapshots || !o.mayReplace(r, baseline) {
			continue
		}
		if o.cost(r)*o.margin(r) < o.cost(best)*o.margin(best) {
			best = r
		}
	}
	return best
}

// OnTimer reports whether a result is of threshold updates at a fixed rate. Nothing bounds their error.
func (o *Outcome) OnTimer(r sim.Result) bool { return o.Training.Rate > 0 && !r.Snapshots }

// cost is the bytes of whole packets. On a timer it is those times the mean error, since sending less would always win.
func (o *Outcome) cost(r sim.Result) float64 {
	if o.OnTimer(r) {
		return float64(r.WireBytes) * r.MeanError
	}
	return float64(r.WireBytes)
}

// margin settles a near tie for what a sender does by default, and then for what needs no training.
func (o *Outcome) margin(r sim.Result) float64 {
	switch {
	case r.Predictor == "online" || r.Predictor == "dr":
		return 1
	case o.trained(r.Predictor):
		return 1.02
	}
	return 1.01
}

// mayReplace holds a trained model to its whole interval, or else to a clear saving, since it may have been lucky on this play.
func (o *Outcome) mayReplace(r, baseline sim.Result) bool {
	if o.OnTimer(r) && r.WireBytes > baseline.WireBytes {
		return false
	}
	if !r.Snapshots && IsRough(r, baseline) {
		return false
	}
	if !o.trained(r.Predictor) {
		return true
	}
	over := r.OverBaseline()
	if !over.Wire.Interval.Known() {
		const beyondLuck = 0.95
		return o.cost(r) < beyondLuck*o.cost(baseline)
	}
	highest := o.cost(r) * over.Wire.Interval.High / over.Wire.Value
	return highest < o.cost(baseline)
}

func (o *Outcome) trained(name string) bool { return slices.Contains(Names(o.Models), name) }

// bestTrade names the predictor on a timer that costs least in the summary, even if it sends more than dr.
// It is empty unless the recommended one is on a timer.
func (o *Outcome) bestTrade() string {
	best := o.Best()
	if !o.OnTimer(best) {
		return ""
	}
	for _, r := range o.Summary.Results {
		if o.OnTimer(r) && o.cost(r) < o.cost(best) {
			best = r
		}
	}
	return best.Predictor
}

// Shortlist names the predictors that the advice shows: the recommended one, the baseline and the best of each
// kind that was compared, the models that were asked for by name, and on a timer the best trade of bytes for error.
func (o *Outcome) Shortlist() []string {
	trade := o.bestTrade()
	listed := func(m *predictor.Model) bool {
		switch {
		case slices.Contains(o.named, m.Name) || m.Name == trade:
			return true
		case m.Snapshots():
			return o.ComparesSnapshots
		}
		return o.ComparesUpdates && (m.Name == "dr" || m.Name == o.BestUpdates)
	}
	names := []string{o.Recommended}
	for _, m := range slices.Backward(o.Predictors()) {
		if listed(m) && m.Name != o.Recommended {
			names = append(names, m.Name)
		}
	}
	otherKind := func(name string) bool { return o.Result(name).Snapshots != o.Best().Snapshots }
	sameKind := func(name string) bool { return !otherKind(name) }
	return append(slices.DeleteFunc(slices.Clone(names), otherKind), slices.DeleteFunc(names, sameKind)...)
}
