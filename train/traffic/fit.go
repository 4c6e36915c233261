// Package traffic trains the lead and path predictors: networks that choose an
// update so that the next one is needed as late as possible.
//
// Training alternates two things. It replays the traces with the network as it
// stands, which shows when updates are sent and how many messages each track
// still needs from every moment. Then it takes gradient steps on the messages
// that an update saves by outliving those moments. docs/predictors.md has more.
package traffic

import (
	"context"
	"errors"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/trace"
)

// ErrTooLittle is the error of traces with too few updates to learn from.
var ErrTooLittle = errors.New("too little data to train: dead reckoning sends under 20 updates of moving avatars in the part to fit")

const fewestUpdates = 20

// Options says what to train for.
type Options struct {
	Training *predictor.Training
	Bends    bool // path, and not lead
	// Cost scores a model on other traces than those fitted. Lower is better.
	Cost func(*learned.Model) (float64, error)
	// Progress is told the share of the work that is done.
	Progress func(share float64)
}

// Budgets of gradient steps. The full one takes most of a minute on two cores.
const (
	trialSteps = 2000
	fullSteps  = 20_000
)

// A featureGroup helps in some games only.
type featureGroup struct {
	add     func(*features.Motion)
	maxCost float64 // the most that the cost may be with it, as a share of that without
}

// Fit trains a predictor on traces. Short trials decide whether it is told
// where on the ground an avatar is, and how the others nearby move.
func Fit(ctx context.Context, traces []*trace.Trace, opts Options) (*learned.Model, error) {
	const (
		crowdTime  = 5    // seconds of travel within which other avatars count
		trialShare = 0.08 // of the work
	)
	t := opts.Training
	groups := []featureGroup{
		{func(*features.Motion) {}, 1},
		{func(m *features.Motion) { m.Ground = features.SurveyGround(traces, t.Threshold) }, 0.998},
		// Finding neighbours adds a third to a sender's work, so it must save more.
		{func(m *features.Motion) { m.Crowd = crowdTime * t.Speed }, 0.995},
	}
	best := &learned.Model{Features: features.Motion{
		Tick: t.Tick, Lookahead: t.Lookahead, Spans: []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32},
		Facing: t.HasFacing, Height: t.HasZ, Velocity: t.HasVel,
	}}
	var least float64
	var finished bool
	for i, group := range groups {
		layout := best.Features
		group.add(&layout)
		model, enough, err := fit(ctx, traces, layout, trialSteps, opts.within(float64(i)*trialShare, trialShare))
		if err != nil {
			return nil, err
		}
		cost, err := opts.Cost(model)
		if err != nil {
			return nil, err
		}
		if i == 0 || cost < group.maxCost*least {
			best = model
			least = cost
			finished = enough
		}
	}
	if finished {
		return best, nil
	}
	model, _, err := fit(ctx, traces, best.Features, fullSteps, opts.within(3*trialShare, 1-3*trialShare))
	return model, err
}

// within returns options whose progress is a part of o's.
func (o Options) within(start, size float64) *Options {
	report := o.Progress
	o.Progress = func(share float64) { report(start + size*share) }
	return &o
}
