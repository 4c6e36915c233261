// Package page shows the outcome of training as one HTML page that needs no network.
//
// [Measure] runs what the page shows beyond training's own summary, on a bounded
// part of the held-out data, and [Page.Write] lays it out.
package page

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// ErrNoHoldout is the error of an outcome that has no data to be fairly scored on.
var ErrNoHoldout = errors.New("a report scores the held-out part, and nothing is held out: raise --holdout")

// A Page is all that a report shows.
type Page struct {
	outcome    *train.Outcome
	traffic    []*sim.Report // by rising threshold, or falling rate
	latency    []*sim.Report
	twoPhase   []report.Table
	noTwoPhase error // why there are no two-phase tables
	scene      scene
}

// Measure replays the held-out part of an outcome. It tells progress what share of each stage is done.
func Measure(ctx context.Context, o *train.Outcome, progress func(stage string, share float64)) (*Page, error) {
	if len(o.HeldOut) == 0 {
		return nil, ErrNoHoldout
	}
	p, sample := &Page{outcome: o}, excerpts(o.HeldOut, sweepSamples)
	var err error
	if p.traffic, err = sweep(ctx, trafficPlans(o), loaded(sample), func(share float64) { progress("sweeping traffic", share) }); err != nil {
		return nil, err
	}
	if p.latency, err = sweep(ctx, latencyPlans(o, sample), loaded(sample), func(share float64) { progress("sweeping latency", share) }); err != nil {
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

	progress("filming", 0)
	if p.scene, err = film(ctx, o, p.rival()); err != nil {
		return nil, err
	}
	return p, nil
}

// rival names the predictor that is set against dead reckoning: the recommended
// one or, if that is dead reckoning itself, the other that sends least.
func (p *Page) rival() string {
	if p.outcome.Recommended != "dr" {
		return p.outcome.Recommended
	}
	ranked := p.ranked()
	if ranked[0].Predictor == "dr" {
		return ranked[1].Predictor
	}
	return ranked[0].Predictor
}

func loaded(traces []*trace.Trace) []trace.Source {
	sources := make([]trace.Source, len(traces))
	for i, tr := range traces {
		sources[i] = trace.Loaded(tr)
	}
	return sources
}

// Writable reports, before any long work, a path that a page cannot be written to.
// It lets a page replace only a file named as one, so that no slip costs a trace.
func Writable(path string) error {
	ext := strings.ToLower(filepath.Ext(path))
	switch info, err := os.Stat(path); {
	case path == "":
		return errors.New("the file for the page has no name")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is not a file, and the page needs one", path)
	case info.Mode().IsRegular() && info.Size() > 0 && ext != ".html" && ext != ".htm":
		return fmt.Errorf("%s exists, and a page replaces only an .html file", path)
	}
	return whole.Check(path)
}
