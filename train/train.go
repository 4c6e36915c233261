package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

	// Recommended names the predictor that needed the fewest payload bytes at equal
	// mean error, on the part for choices. It is the best of one kind of replication.
	Recommended   string `json:"recommended"`
	BestSnapshots string `json:"best_for_snapshots"`
	BestUpdates   string `json:"best_for_threshold_updates"`
	// Undecided is set if there was too little play to show that anything beats dr or delta.
	Undecided bool `json:"undecided,omitempty"`
	// Choices compares the predictors at equal mean error, on the same play as the summary.
	Choices []Choice `json:"at_equal_error"`
	// Coarse simulates the snapshots of those choices.
	Coarse *sim.Plan `json:"-"`
	// Summary is the simulation of the held-out part. With none, it is that of
	// the part for choices, and its InSample says so.
	Summary *sim.Report `json:"summary"`
	// HeldOut is the held-out part, as far as it was sampled.
	HeldOut []*trace.Trace `json:"-"`

	declared bool // the classes are a running game's
}

// A Split counts the samples that went to each use.
type Split struct {
	ByFile  bool `json:"by_file"` // or else by time
	Files   int  `json:"files"`
	Read    int  `json:"read"` // more than the rest together if the traces were sampled
	Fit     int  `json:"fit"`
	Choose  int  `json:"choose"`
	HeldOut int  `json:"held_out"`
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

// fewestSamples is from how many samples on, if no model is named, those that need more are left out.
const fewestSamples = 500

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
	out := &Outcome{declared: len(opts.Config.Classes) > 0, Training: t, HeldOut: p.held, Split: Split{
		ByFile: p.byFile, Files: len(p.files), Read: p.read,
		Fit: samplesIn(p.fit), Choose: samplesIn(p.choose), HeldOut: samplesIn(p.held),
	}}

	for _, fit := range []func(context.Context, *predictor.Training, *parts, *Options) ([]*predictor.Model, error){
		fitSnapshots, fitTwoPhase, fitLearned, tuneBaselines,
	} {
		switch models, err := fit(ctx, t, p, opts); {
		case err == nil:
			out.Models = append(out.Models, models...)
		case len(opts.Models) > 0 || !errors.Is(err, errFewRows) && !errors.Is(err, traffic.ErrTooLittle):
			return nil, err
		case p.read < fewestSamples:
			return nil, fmt.Errorf("%w; --model entropy needs less", err)
		default:
			out.Skipped = append(out.Skipped, err.Error())
		}
	}
	return out, out.recommend(ctx, p, opts)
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

// Predictors returns the fixed baselines, and the outcome's models.
func (o *Outcome) Predictors() []*predictor.Model {
	fixed := slices.DeleteFunc(baselines(false), func(m *predictor.Model) bool { return m.Name == "snapshot" }) // delta is the fair one
	return InOrder(append(fixed, o.Models...))
}

// Plan returns the simulation of [Outcome.Predictors] under the settings of training.
func (o *Outcome) Plan() *sim.Plan { return planFor(o.Training, o.Predictors()...) }

// Best returns the summary's result for the recommended predictor.
func (o *Outcome) Best() sim.Result { return o.Result(o.Recommended) }

// Result returns the summary's result for one of [Outcome.Predictors].
func (o *Outcome) Result(name string) sim.Result { return resultOf(o.Summary, name) }
