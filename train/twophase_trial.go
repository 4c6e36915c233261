package train

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/twophase"
)

// The most that a trial fits on.
const (
	trialSamples = 150_000
	trialRows    = 50_000
)

// twoPhaseTrial tries quick models, and returns the one whose step, columns and
// sending did best. It keeps a step or columns that opts gives.
func twoPhaseTrial(ctx context.Context, s *scorer, p *parts, opts *Options) (*twophase.Model, error) {
	fitOn, chooseOn := starts(p.fit, trialSamples), starts(p.choose, trialSamples/2)
	fit := func(step float64, inputs features.Inputs) (*twoPhaseFit, error) {
		view := s.training.Table(step, opts.NPCs)
		view.Inputs = inputs
		rows, err := newTables(ctx, fitOn, chooseOn, view, trialRows)
		if err != nil {
			return nil, err
		}
		return rows.model(ctx, models.Bagging{Trees: 4}, s.training.Seed)
	}
	best, err := chooseStep(ctx, s, opts, fit)
	if err != nil {
		return nil, err
	}
	if opts.Features == "" {
		for _, inputs := range []features.Inputs{features.All, features.Paper} {
			other, err := fit(best.View.Step, inputs)
			if err != nil {
				return nil, err
			}
			// The margin is about two standard errors of the difference.
			if other.hitRate > best.hitRate+1/math.Sqrt(float64(other.rows)) {
				other.Sending = best.Sending
				best = other
			}
		}
	}
	return &best.Model, tune(ctx, s, s.byMessages, &predictor.Model{Name: trialName, Training: s.training, Params: &best.Model})
}

const trialName = "bagging"

// chooseStep tries the paper's step of a second, and shorter ones for games in
// which an update lives well under that.
func chooseStep(ctx context.Context, s *scorer, opts *Options, fit func(float64, features.Inputs) (*twoPhaseFit, error)) (*twoPhaseFit, error) {
	const clearly = 0.997 // of the cost of a longer step
	steps := slices.Compact([]float64{s.training.WholeTicks(1), s.training.WholeTicks(0.3), s.training.WholeTicks(0.1)})
	if opts.Step > 0 {
		steps = []float64{opts.Step.Seconds()}
	}
	var sendings []twophase.Sending
	for _, share := range []float64{0.3, 0.6, 1.2} {
		sendings = append(sendings, twophase.Sending{CutOff: 1, MaxTurn: 0.5, Share: share})
	}
	var (
		best    *twoPhaseFit
		least   float64
		fewRows error
	)
	for _, step := range steps {
		model, err := fit(step, opts.Features)
		switch {
		case errors.Is(err, errFewRows):
			fewRows = cmp.Or(fewRows, err)
			continue
		case err != nil:
			return nil, err
		}
		m, cost, err := cheapestSending(ctx, s, trialName, model.Model, sendings...)
		if err != nil {
			return nil, err
		}
		if best == nil || cost < clearly*least {
			model.Sending = m.Params.(*twophase.Model).Sending
			best = model
			least = cost
		}
	}
	if best == nil {
		return nil, fewRows
	}
	return best, nil
}

// cheapestSending returns a model with the first of the sendings that costs least, and that cost.
func cheapestSending(ctx context.Context, s *scorer, name string, model twophase.Model, sendings ...twophase.Sending) (*predictor.Model, float64, error) {
	trials := make([]*predictor.Model, len(sendings))
	for i, sending := range sendings {
		model.Sending = sending
		trials[i] = &predictor.Model{Name: name, Training: s.training, Params: new(model)}
	}
	counts, err := s.counts(ctx, trials...)
	if err != nil {
		return nil, 0, err
	}
	best := s.fewestMessages(counts)
	return trials[best], s.byMessages(counts[best]), nil
}
