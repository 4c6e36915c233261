// Package tiled times the sender on worlds of any size, which it tiles from
// clips of recorded tracks. It runs the same ticks from Go and from C.
package tiled

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const (
	clipCount = 4096

	// A run spawns its avatars over spawnTicks, so that their heartbeats are out
	// of step. Then its peers join, and it settles before it is timed.
	spawnTicks  = 100
	settleTicks = 80 // a snapshot's slots take 64 to be used again
	timedTicks  = 100
	clipTicks   = spawnTicks + settleTicks + timedTicks

	readSamples  = 1_000_000 // enough to cut clips from
	trainSamples = 60_000    // a model's cost does not depend on how much it saw
)

// A Stage holds what all cases share: the models, and the clips that avatars play.
type Stage struct {
	Path, Entropy *predictor.Model

	radius float64 // of interest
	poses  []pose  // by tick and then by clip; each clip starts above the origin
}

type pose struct {
	Pos    trace.Vec
	Facing float64
}

// NewStage cuts clips at the models' tick. It trains each model that is nil on
// the start of the traces.
func NewStage(ctx context.Context, sources []trace.Source, path, entropy *predictor.Model) (*Stage, error) {
	game, err := features.Survey(ctx, sources)
	if err != nil {
		return nil, err
	}
	var tracks []trace.Track
	var sample []trace.Source
	for read := 0; len(sources) > 0 && read < readSamples; sources = sources[1:] {
		tr, err := sources[0].Load(ctx)
		if err != nil {
			return nil, err
		}
		if read < trainSamples {
			sample = append(sample, trace.Loaded(tr.Clone(trainSamples-read)))
		}
		tracks, read = append(tracks, tr.Tracks...), read+tr.Samples()
	}
	s := &Stage{Path: path, Entropy: entropy, radius: game.ViewRadius}
	for name, model := range map[string]**predictor.Model{"path": &s.Path, "entropy": &s.Entropy} {
		if *model == nil {
			trained, err := train.Run(ctx, sample, train.Options{Models: []string{name}})
			if err != nil {
				return nil, err
			}
			*model = trained.Models[slices.Index(train.Names(trained.Models), name)]
		}
	}
	tick := s.Path.Config().Tick
	if tick == 0 || tick != s.Entropy.Config().Tick {
		return nil, errors.New("the models were not trained at one tick")
	}
	s.poses, err = cutClips(tracks, tick.Seconds())
	return s, err
}

// cutClips chooses evenly among all the moments at which a clip can start.
func cutClips(tracks []trace.Track, tick float64) ([]pose, error) {
	var starts []trace.Ref
	for k, track := range tracks {
		last := track.Samples[len(track.Samples)-1].T
		for i := range trace.Search(track.Samples, last-clipTicks*tick) {
			starts = append(starts, trace.Ref{Track: int32(k), Index: int32(i)})
		}
	}
	if len(starts) == 0 {
		return nil, fmt.Errorf("no track lasts the %d ticks of a clip", clipTicks)
	}
	rng, poses := rand.New(rand.NewPCG(1, 1)), make([]pose, clipTicks*clipCount)
	for clip := range clipCount {
		start := starts[rng.IntN(len(starts))]
		samples := tracks[start.Track].Samples[start.Index:]
		for n := range clipTicks {
			t := samples[0].T + float64(n)*tick
			i := max(trace.Search(samples, t), 1)
			s := trace.Interpolate(samples[i-1], samples[i], t)
			poses[n*clipCount+clip] = pose{s.Pos.Sub(samples[0].Pos.Flat()), s.Facing}
		}
	}
	return poses, nil
}
