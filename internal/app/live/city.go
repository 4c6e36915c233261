package live

import (
	"context"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const (
	// tick is the time in which one of the city's seconds is played.
	tick = 100 * time.Millisecond
	// loop is the ticks after which the show repeats. Later hours are laid over the first, to fill the streets.
	loop = 3600

	// The avatars that arrive first are shown, and the last train the model.
	shownAvatars, trainingAvatars = 1200, 60
)

func config() predictor.Config {
	return predictor.Config{Tick: tick, Planar: true, Classes: []predictor.Class{{Fields: []predictor.Field{
		{Name: "pos", Kind: predictor.Vector, Step: 0.5},
		{Name: "facing", Kind: predictor.Angle, Step: 360.0 / 64},
	}}}}
}

// A city is the synthetic city as an endless show. It is read-only.
type city struct {
	trace    *trace.Trace
	samples  [loop][]trace.Ref
	removals [loop][]uint64
}

func newCity() *city {
	c := &city{trace: data.City(data.CitySeed)}
	start, _ := c.trace.Span()
	for i, track := range c.trace.Tracks[:shownAvatars] {
		var second int
		for j, sample := range track.Samples {
			second = int(math.Round(sample.T - start))
			c.samples[second%loop] = append(c.samples[second%loop], trace.Ref{Track: int32(i), Index: int32(j)})
		}
		c.removals[(second+1)%loop] = append(c.removals[(second+1)%loop], uint64(i))
	}
	return c
}

// at appends the avatars of a tick, and returns them with the ids of those who have just left.
func (c *city) at(observations []predictor.Observation, ticks int) ([]predictor.Observation, []uint64) {
	for _, ref := range c.samples[ticks%loop] {
		sample := c.trace.Tracks[ref.Track].Samples[ref.Index]
		observations = append(observations, predictor.Observation{ID: uint64(ref.Track), Pos: sample.Pos, Facing: sample.Facing})
	}
	return observations, c.removals[ticks%loop]
}

// train fits a small entropy model to avatars that are never shown.
func (c *city) train(ctx context.Context) (*predictor.Model, error) {
	cfg, unseen := config(), *c.trace
	cfg.Tick, unseen.Tracks = time.Second, unseen.Tracks[len(unseen.Tracks)-trainingAvatars:]
	layouts, runs, err := train.Runs(ctx, cfg, []*trace.Trace{&unseen})
	if err != nil {
		return nil, err
	}
	coder, err := fit.Fit(ctx, layouts, runs, fit.Options{Tick: tick})
	if err != nil {
		return nil, err
	}
	game := features.Game{Tick: tick.Seconds(), Scale: trace.Scale{Threshold: 1}}
	training := &predictor.Training{Game: game, Planar: cfg.Planar, Classes: cfg.Classes, Demo: true}
	return &predictor.Model{Name: "entropy", Training: training, Params: &snapshot.Params{Entropy: coder}}, nil
}
