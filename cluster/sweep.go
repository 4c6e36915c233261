package cluster

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// A Simulation is the report of "mlreckon sim", and the traces that it leaves out.
type Simulation struct {
	*sim.Report
	Skipped []string `json:"skipped,omitempty"`
}

// Sweep runs a trial on every trace. The launcher reads the models. Workers
// must share the scratch folder, which by default is the launcher's temporary one.
func Sweep(ctx context.Context, opts Options, trial app.Trial, scratch string) (*Simulation, Outcome, error) {
	models, training, err := trial.Models(false)
	if err != nil {
		return nil, Outcome{}, err
	}
	opts.Layout, err = trial.Reading(opts.Layout, models, training)
	if err != nil {
		return nil, Outcome{}, err
	}
	files, err := opts.files(ctx)
	if err != nil {
		return nil, Outcome{}, err
	}
	parent, err := openFolder(ctx, cmp.Or(scratch, os.TempDir()))
	if err != nil {
		return nil, Outcome{}, err
	}
	defer parent.close()
	if err := parent.checkWritable(); err != nil {
		return nil, Outcome{}, err
	}
	sources, err := opts.sources(ctx, files)
	if err != nil {
		return nil, Outcome{}, err
	}
	plan, err := trial.Settle(ctx, models, training, sources)
	if err != nil {
		return nil, Outcome{}, err
	}
	stage := newStage(parent)
	defer discard(ctx, stage)

	var total replayed
	outcome, err := run(ctx, opts, stage, files, sweepTask{plan, opts.window()}, total.merge)
	if err != nil {
		return nil, outcome, err
	}
	if total.Samples == 0 {
		return nil, outcome, opts.errNoSamples()
	}
	report, err := plan.Report(total.Tally)
	if err != nil {
		return nil, outcome, err
	}
	report.InSample = slices.DeleteFunc(train.Names(models), func(name string) bool { return !slices.Contains(total.InSample, name) })
	return &Simulation{report, outcome.Skipped}, outcome, nil
}

type sweepTask struct {
	Plan   *sim.Plan
	Window trace.Window
}

// replayed is the result of a plan on some traces.
type replayed struct {
	Tally    sim.Tally
	Samples  int
	InSample []string
}

func (r *replayed) merge(later replayed) {
	r.Tally.Merge(later.Tally)
	r.Samples += later.Samples
	r.InSample = append(r.InSample, later.InSample...)
	slices.Sort(r.InSample)
	r.InSample = slices.Compact(r.InSample)
}

func (t sweepTask) do(ctx context.Context, _ folder, _ place, whole *trace.Trace) (replayed, error) {
	selection := app.Select(t.Plan.Models, []trace.Source{trace.Loaded(whole)}, t.Window)
	tr, err := selection.Sources()[0].Load(ctx)
	if err != nil {
		return replayed{}, err
	}
	tally, err := t.Plan.Trace(ctx, tr)
	return replayed{tally, tr.Samples(), selection.InSample()}, err
}
