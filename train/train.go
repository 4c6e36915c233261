package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train/traffic"
)

// An Outcome is what training made, and how good it is.
type Outcome struct {
	Training *predictor.Training `json:"training"`
	Split    Split               `json:"split"`
	// Models holds the trained models, and then the tuned baselines.
	Models []*predictor.Model `json:"-"`

	// Skipped says why some models were left out, if none was named.
	Skipped []string `json:"skipped,omitempty"`

	// Recommended names the predictor whose whole packets were smallest on the part for choices.
	// If both kinds of replication are compared, threshold updates must also pass [IsSmooth].
	// It is the baseline if the Summary shows the choice to be worse than that.
	Recommended   string `json:"recommended"`
	BestSnapshots string `json:"best_for_snapshots"`
	BestUpdates   string `json:"best_for_threshold_updates"`
	// Undecided is set if the part for choices was too short for intervals.
	Undecided bool `json:"undecided,omitempty"`
	// ComparesSnapshots and ComparesUpdates say which kinds of replication could be recommended.
	ComparesSnapshots bool `json:"compares_snapshots"`
	ComparesUpdates   bool `json:"compares_threshold_updates"`

	// Summary is the simulation of the held-out part in the Scenario. With none,
	// it is that of the part for choices, and its InSample says so.
	Summary  *sim.Report `json:"summary"`
	Scenario Scenario    `json:"-"`
	// HeldOut is the held-out part, as far as it was sampled, and Worlds is that in the Scenario.
	HeldOut []*trace.Trace `json:"-"`
	Worlds  []trace.Source `json:"-"`

	named []string // the models that were asked for by name
}

// A Split counts the samples that went to each use.
type Split struct {
	ByFile  bool `json:"by_file"` // or else by time
	Files   int  `json:"files"`
	Read    int  `json:"read"` // more than the rest together if the traces were sampled
	Fit     int  `json:"fit"`
	Choose  int  `json:"choose"`
	HeldOut int  `json:"held_out"`
	Test    int  `json:"test,omitempty"` // of [Options.Test], which is scored in place of the held-out part
}

// Run trains the models that opts names, and tunes the baselines.
func Run(ctx context.Context, sources []trace.Source, opts Options) (*Outcome, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	if len(sources) == 0 {
		return nil, errors.New("there is no trace to train on")
	}
	p, err := load(ctx, sources, &opts)
	if err != nil {
		return nil, err
	}
	out, err := run(ctx, p, &opts)
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%s: %w", trace.Describe(sources), err)
	}
	return out, err
}

func run(ctx context.Context, p *parts, opts *Options) (*Outcome, error) {
	game, err := features.Survey(ctx, sourcesOf(p.fit))
	switch {
	case errors.Is(err, features.ErrNoMovement) || len(p.choose) == 0:
		return nil, fmt.Errorf("too little data to train: %d samples, with too little movement", p.read)
	case err != nil:
		return nil, err
	}
	game.Tick = max(game.Tick, slowestTick(slices.Concat(p.fit, p.choose, p.held)))
	t := opts.Training(game)
	t.Files = p.files
	out := &Outcome{
		Training: t, Scenario: opts.Scenario, HeldOut: p.held, named: opts.Models,
		Split: Split{
			ByFile: p.byFile, Files: len(p.files), Read: p.read,
			Fit: samplesIn(p.fit), Choose: samplesIn(p.choose), HeldOut: samplesIn(p.held), Test: samplesIn(opts.Test),
		},
	}
	if opts.Test != nil {
		out.HeldOut = opts.Test
	}
	// A crowd can fail, which is better found before the fitting.
	chooseOn, err := opts.Scenario.worlds(ctx, p.choose)
	if err != nil {
		return nil, err
	}
	out.Worlds, err = opts.Scenario.worlds(ctx, out.HeldOut)
	if err != nil {
		return nil, err
	}
	out.ComparesSnapshots = opts.needsSnapshots() || opts.wants("entropy")
	out.ComparesUpdates = !opts.needsSnapshots() && opts.wantsUpdates()
	if err := out.fit(ctx, p, opts); err != nil {
		return nil, err
	}
	return out, out.recommend(ctx, chooseOn, opts)
}

// A fitter makes those models of one family that opts asks for.
type fitter func(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error)

func (o *Outcome) fit(ctx context.Context, p *parts, opts *Options) error {
	for _, fit := range []fitter{fitSnapshots, fitTwoPhase, fitLearned, tuneBaselines} {
		models, err := fit(ctx, o.Training, p, opts)
		tooLittle := errors.Is(err, errFewRows) || errors.Is(err, traffic.ErrTooLittle)
		switch {
		case err == nil:
			o.Models = append(o.Models, models...)
		case len(opts.Models) > 0 || !tooLittle:
			return err
		default:
			o.Skipped = append(o.Skipped, err.Error())
		}
	}
	return nil
}

// slowestTick returns the longest steady tick among the sizeable traces. A
// model can serve a faster tick than its own, and no slower.
func slowestTick(traces []*trace.Trace) float64 {
	const sizeable = 200
	var slowest float64
	for _, tr := range traces {
		if c := tr.Cadence(); c.Regular && tr.Samples() >= sizeable {
			slowest = max(slowest, c.Tick)
		}
	}
	return slowest
}

// Predictors returns the outcome's models, and what needs no training of the kinds that are compared.
func (o *Outcome) Predictors() []*predictor.Model {
	untrained := []string{"dr", "delta"}
	if o.ComparesSnapshots {
		untrained = append(untrained, "chain", "online")
	}
	if o.ComparesUpdates {
		untrained = append(untrained, "hold", "dr2")
	}
	models := slices.Clone(o.Models)
	for _, name := range untrained {
		models = append(models, mustBaseline(name))
	}
	return InOrder(models)
}

// Plan returns the simulation of [Outcome.Predictors] under the settings of training, on the scenario's link.
func (o *Outcome) Plan() *sim.Plan {
	plan := planFor(o.Training, o.Predictors()...)
	plan.Network.Link = o.Scenario.Link
	plan.Latencies = []time.Duration{o.Scenario.Link.Latency}
	return plan
}

// Best returns the summary's result for the recommended predictor.
func (o *Outcome) Best() sim.Result { return o.Result(o.Recommended) }

// Result returns the summary's result for one of [Outcome.Predictors].
func (o *Outcome) Result(name string) sim.Result { return o.Summary.Result(name) }
