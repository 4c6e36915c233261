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
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// ErrTooLittle is returned for traces with too little movement to learn from.
var ErrTooLittle = errors.New("too little data to train: dead reckoning sends under 20 updates of moving avatars in the part to fit")

const fewestUpdates = 20

// Options says what to train for.
type Options struct {
	Training *predictor.Training
	Bends    bool // path, and not lead
	// Cost scores a model on other traces than those fitted. Lower is better.
	Cost func(*predictor.Learned) (float64, error)
	// Progress is told the share of the work that is done.
	Progress func(share float64)
}

// Budgets of gradient steps. The full one takes most of a minute on two cores.
const (
	trialSteps = 2000
	fullSteps  = 20_000
)

// Fit trains a predictor on traces. Two short trials decide whether it is told
// where on the ground an avatar is, which helps only if other play is on the same ground.
func Fit(ctx context.Context, traces []*trace.Trace, opts Options) (*predictor.Learned, error) {
	const (
		worthIt    = 0.998
		trialShare = 0.08 // of the work
	)
	anywhere := layoutFor(opts.Training)
	grounded := anywhere
	grounded.Ground = features.SurveyGround(traces, opts.Training.Threshold)

	var best *predictor.Learned
	least, finished := math.Inf(1), false
	for i, layout := range []features.Motion{anywhere, grounded} {
		model, enough, err := fit(ctx, traces, layout, trialSteps, opts.within(float64(i)*trialShare, trialShare))
		if err != nil {
			return nil, err
		}
		cost, err := opts.Cost(model)
		if err != nil {
			return nil, err
		}
		if best == nil || cost < worthIt*least {
			best, least, finished = model, cost, enough
		}
	}
	if finished {
		return best, nil
	}
	model, _, err := fit(ctx, traces, best.Features, fullSteps, opts.within(2*trialShare, 1-2*trialShare))
	return model, err
}

// within returns options whose progress is a part of o's.
func (o Options) within(start, size float64) *Options {
	report := o.Progress
	o.Progress = func(share float64) { report(start + size*share) }
	return &o
}

func layoutFor(t *predictor.Training) features.Motion {
	const crowdTime = 5 // seconds of travel within which other avatars count
	return features.Motion{
		Tick: t.Tick, Lookahead: t.Lookahead, Spans: []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32},
		Facing: t.HasFacing, Height: t.HasZ, Velocity: t.HasVel, Crowd: crowdTime * t.Speed,
	}
}
