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
)

// An Outcome is what training made, and how good it is.
type Outcome struct {
	Training *predictor.Training `json:"training"`
	Split    Split               `json:"split"`
	// Models holds the trained models, and then the tuned baselines.
	Models []*predictor.Model `json:"-"`

	// Recommended names the predictor that did best on the part for choices.
	// It is a baseline unless learning clearly beat them all there.
	Recommended string `json:"recommended"`
	// Summary is the simulation of the held-out part. With none, it is that of
	// the part for choices, and its InSample says so.
	Summary *sim.Report `json:"summary"`
	// HeldOut is the held-out part, as far as it was sampled.
	HeldOut []*trace.Trace `json:"-"`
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
	out := &Outcome{Training: t, HeldOut: p.held, Split: Split{
		ByFile: p.byFile, Files: len(p.files), Read: p.read,
		Fit: samplesIn(p.fit), Choose: samplesIn(p.choose), HeldOut: samplesIn(p.held),
	}}

	if out.Models, err = fitTwoPhase(ctx, t, p, opts); err != nil {
		return nil, err
	}
	networks, err := fitLearned(ctx, t, p, opts)
	if err != nil {
		return nil, err
	}
	tuned, err := tuneBaselines(ctx, t, p, opts)
	if err != nil {
		return nil, err
	}
	out.Models = slices.Concat(out.Models, networks, tuned)
	return out, out.validate(ctx, p, opts)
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

// Predictors returns the fixed baselines that are worth comparing, and then the outcome's models.
func (o *Outcome) Predictors() []*predictor.Model {
	// The first is snapshot, which every simulation has as a reference.
	return InOrder(append(baselines(false)[1:], o.Models...))
}

// Plan returns the simulation of [Outcome.Predictors] under the settings of training.
func (o *Outcome) Plan() *sim.Plan { return planFor(o.Training, o.Predictors()...) }

// validate chooses the predictor to recommend, and simulates the summary.
func (o *Outcome) validate(ctx context.Context, p *parts, opts *Options) error {
	const clearly = 0.99 // of the best baseline's cost
	opts.report("validating", 0)
	all := o.Predictors()
	s := newScorer(o.Training, p.choose, MaxSamples)
	cost, err := s.withinPayload(ctx, 1)
	if err != nil {
		return err
	}
	counts, err := s.counts(ctx, all...)
	if err != nil {
		return err
	}
	least := 0.0
	for i, m := range all {
		c := cost(counts[i])
		if m.Learned() {
			c /= clearly
		}
		// The first is hold, which sends on the timer alone.
		outruns := o.Training.Rate > 0 && counts[i].Messages > counts[0].Messages*11/10
		if i == 0 || c < least && !outruns {
			o.Recommended, least = m.Name, c
		}
	}

	opts.report("validating", 0.4)
	scored := p.held
	if len(scored) == 0 {
		scored = p.choose
	}
	if o.Summary, err = o.Plan().Run(ctx, sourcesOf(scored)); err != nil {
		return err
	}
	if len(p.held) == 0 {
		o.Summary.InSample = Names(o.Models)
	}
	opts.report("validating", 1)
	return nil
}

// Best returns the summary's result for the recommended predictor.
func (o *Outcome) Best() sim.Result { return o.Result(o.Recommended) }

// Result returns the summary's result for one of [Outcome.Predictors].
func (o *Outcome) Result(name string) sim.Result {
	return o.Summary.Results[slices.IndexFunc(o.Summary.Results, func(r sim.Result) bool { return r.Predictor == name })]
}
