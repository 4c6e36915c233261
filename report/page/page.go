// Package page shows the outcome of training as one HTML page that needs no network.
//
// [Measure] runs what the page shows beyond training's own summary, on the
// held-out data, and [Page.Write] lays it out.
package page

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// ErrNoHoldout is the error of an outcome that has no data to be fairly scored on.
var ErrNoHoldout = errors.New("a report scores the held-out part, and nothing is held out: raise --holdout")

// A Page is all that a report shows.
type Page struct {
	// Command is what made the outcome. The page's next steps repeat it.
	Command Command

	outcome            *train.Outcome
	advice             report.Advice
	precision, latency []trial
	bits               []fieldBits // for delta, and for entropy if it was trained
	twoPhase           []report.Table
	noTwoPhase         error // why there are no two-phase tables
	scene              scene
}

// Measure replays the held-out part of an outcome. It tells progress what share of each stage is done.
func Measure(ctx context.Context, o *train.Outcome, progress func(stage string, share float64)) (*Page, error) {
	if len(o.HeldOut) == 0 {
		return nil, ErrNoHoldout
	}
	p := &Page{outcome: o, advice: report.Advise(o)}
	var err error
	progress("sweeping", 0)
	p.precision, err = p.sweepPrecision(ctx)
	if err != nil {
		return nil, err
	}
	progress("sweeping", 0.3)
	p.latency, err = p.sweepLatency(ctx)
	if err != nil {
		return nil, err
	}

	progress("counting bits", 0)
	p.bits, err = countBits(ctx, o, p.featuredOf("delta", "entropy"))
	if err != nil {
		return nil, err
	}

	progress("scoring headings", 0)
	switch hits, err := eval.TwoPhase(ctx, loaded(o.HeldOut), o.Models, o.Training.Seed); {
	case errors.Is(err, eval.ErrNoModels), errors.Is(err, eval.ErrNoRows):
		p.noTwoPhase = err
	case err != nil:
		return nil, err
	default:
		p.twoPhase = report.TwoPhase(hits)
	}

	progress("recording the replay", 0)
	p.scene, err = recordScene(ctx, o, p.featuredOf("dr", p.rival()))
	if err != nil {
		return nil, err
	}
	return p, nil
}

// rival names the predictor that is set against dead reckoning: the best for threshold updates or, if that is
// dead reckoning itself, the other that sends the fewest bytes. It is empty if threshold updates are not compared.
func (p *Page) rival() string {
	switch o := p.outcome; {
	case !o.ComparesUpdates:
		return ""
	case o.BestUpdates != "dr":
		return o.BestUpdates
	}
	others := slices.DeleteFunc(slices.Clone(p.outcome.Summary.Results), func(r sim.Result) bool { return r.Snapshots || r.Predictor == "dr" })
	return slices.MinFunc(others, func(a, b sim.Result) int { return cmp.Compare(a.WireBytes, b.WireBytes) }).Predictor
}

// featured names the predictors that the page is about: the baseline of each kind that is compared, and what would replace it.
func (p *Page) featured() []string {
	var names []string
	if p.outcome.ComparesSnapshots {
		names = append(names, "delta", "chain", "online", "entropy")
	}
	if p.outcome.ComparesUpdates {
		names = append(names, "dr", p.rival())
	}
	return train.Names(p.models(names...))
}

// featuredOf returns those of the named predictors that are featured.
func (p *Page) featuredOf(names ...string) []*predictor.Model {
	featured := p.featured()
	return slices.DeleteFunc(p.models(names...), func(m *predictor.Model) bool { return !slices.Contains(featured, m.Name) })
}

// models returns those of the named predictors that the outcome has.
func (p *Page) models(names ...string) (models []*predictor.Model) {
	all := p.outcome.Predictors()
	for _, name := range names {
		if i := slices.Index(train.Names(all), name); i >= 0 {
			models = append(models, all[i])
		}
	}
	return models
}

func loaded(traces []*trace.Trace) []trace.Source {
	sources := make([]trace.Source, len(traces))
	for i, tr := range traces {
		sources[i] = trace.Loaded(tr)
	}
	return sources
}
