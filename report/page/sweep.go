package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
)

// A trial is one simulation of a sweep. Every trial is of the summary's own play,
// and the summary is itself the trial at the settings of training.
type trial struct {
	*sim.Report
	step float64 // of the position, in snapshots
}

// precisions are the multiples of the trained step and threshold that are tried.
var precisions = []struct{ step, threshold float64 }{{1, 1}, {4, 2}, {16, 4}}

// latencies are tried beside the scenario's own.
var latencies = []time.Duration{0, 50 * time.Millisecond, 150 * time.Millisecond}

// sweepPrecision tries other steps and thresholds. It leaves out what was trained,
// since a user who wanted another setting would train for it, and get other figures.
func (p *Page) sweepPrecision(ctx context.Context) ([]trial, error) {
	o := p.outcome
	var trials []trial
	for _, multiple := range precisions {
		t := trial{Report: o.Summary, step: multiple.step * p.positionStep()}
		if multiple.step != 1 {
			plan := withoutFrames(o.Plan())
			plan.Models = p.featuredOf("delta", "chain", "dr")
			plan.Config.Classes = scalePosition(o.Training.Classes, multiple.step)
			if o.Training.Rate == 0 {
				plan.Thresholds = []float64{multiple.threshold * o.Training.Threshold}
			} else {
				plan.Models = p.featuredOf("delta", "chain") // the rate is the snapshots' too
			}
			if len(plan.Models) == 0 {
				continue
			}
			var err error
			t.Report, err = plan.Run(ctx, o.Worlds)
			if err != nil {
				return nil, err
			}
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// sweepLatency tries other latencies, and leaves out those that outlast every track.
// It leaves out online too, which would have to learn again for each.
func (p *Page) sweepLatency(ctx context.Context) ([]trial, error) {
	o := p.outcome
	own := o.Scenario.Link.Latency
	var trials []trial
	for _, latency := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(latencies, []time.Duration{own})))) {
		if latency == own {
			trials = append(trials, trial{Report: o.Summary})
			continue
		}
		plan := o.Plan()
		plan.Models = p.featuredOf("delta", "chain", "entropy", "dr", p.rival())
		plan.Latencies = []time.Duration{latency}
		plan.SkipEqualError = true
		plan.Config.NoLearning = true // entropy keeps to its shipped model
		report, err := plan.Run(ctx, o.Worlds)
		if errors.Is(err, sim.ErrNothingArrived) {
			continue
		}
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{Report: report})
	}
	return trials, nil
}

// withoutFrames makes a plan skip the drawing of each frame, so that it measures no pops or view delay.
func withoutFrames(plan *sim.Plan) *sim.Plan {
	plan.Speed = 0
	return plan
}

// positionStep returns the step of the first position in snapshots, or 0 if they carry none.
func (p *Page) positionStep() float64 {
	for _, class := range p.outcome.Training.Classes {
		for _, f := range class.Fields {
			if f.Name == field.PosName {
				return f.Step
			}
		}
	}
	return 0
}

func scalePosition(classes []predictor.Class, multiple float64) []predictor.Class {
	scaled := slices.Clone(classes)
	for i := range scaled {
		fields := slices.Clone(scaled[i].Fields)
		for k := range fields {
			if fields[k].Name == field.PosName {
				fields[k].Step *= multiple
			}
		}
		scaled[i].Fields = fields
	}
	return scaled
}

// fieldsAtStep returns the fields of all classes as --fields takes them, with STEP for the position's step.
func fieldsAtStep(classes []predictor.Class) string {
	var names, items []string
	for _, class := range classes {
		for _, f := range class.Fields {
			if slices.Contains(names, f.Name) {
				continue
			}
			item := f.String()
			if f.Name == field.PosName {
				item = field.PosName + "=STEP"
			}
			names = append(names, f.Name)
			items = append(items, item)
		}
	}
	return strings.Join(items, ",")
}
