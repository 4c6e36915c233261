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

	// Only a long run reaches the end of its clips, and then plays them back and forth.
	// The clips turn round on different ticks, over turnTicks.
	turnTicks = 64
	clipTicks = spawnTicks + settleTicks + timedTicks + turnTicks

	readSamples  = 1_000_000 // enough to cut clips from
	trainSamples = 60_000    // a model's cost does not depend on how much it saw
)

// A World holds what all cases share: the models, and the clips that avatars play.
type World struct {
	Path, Entropy *predictor.Model

	radius float64 // of interest
	poses  []pose  // by tick and then by clip; each clip starts above the origin
}

type pose struct {
	Pos    trace.Vec
	Facing float64
}

// pose returns where a clip is on any tick.
func (w *World) pose(clip, tick int) *pose {
	last := clipTicks - 1 - clip%turnTicks
	frame := tick % (2 * last)
	if frame > last {
		frame = 2*last - frame
	}
	return &w.poses[frame*clipCount+clip]
}

// NewWorld cuts clips at the models' tick. It trains each model that is nil on
// the start of the traces.
func NewWorld(ctx context.Context, sources []trace.Source, path, entropy *predictor.Model) (*World, error) {
	game, err := features.Survey(ctx, sources)
	if err != nil {
		return nil, err
	}
	tracks, sample, err := readStart(ctx, sources)
	if err != nil {
		return nil, err
	}
	w := &World{Path: path, Entropy: entropy, radius: game.ViewRadius}
	for name, model := range map[string]**predictor.Model{"path": &w.Path, "entropy": &w.Entropy} {
		if *model == nil {
			trained, err := train.Run(ctx, sample, train.Options{Models: []string{name}})
			if err != nil {
				return nil, err
			}
			*model = trained.Models[slices.Index(train.Names(trained.Models), name)]
		}
	}
	tick := w.Path.Config().Tick
	if tick == 0 || tick != w.Entropy.Config().Tick {
		return nil, errors.New("the models were not trained at one tick")
	}
	w.poses, err = cutClips(tracks, tick.Seconds())
	return w, err
}

// readStart returns enough tracks to cut clips from, and a smaller sample to train on.
func readStart(ctx context.Context, sources []trace.Source) (tracks []trace.Track, sample []trace.Source, err error) {
	read := 0
	for _, source := range sources {
		if read >= readSamples {
			break
		}
		tr, err := source.Load(ctx)
		if err != nil {
			return nil, nil, err
		}
		if read < trainSamples {
			sample = append(sample, trace.Loaded(tr.Clone(trainSamples-read)))
		}
		tracks = append(tracks, tr.Tracks...)
		read += tr.Samples()
	}
	return tracks, sample, nil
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
	rng := rand.New(rand.NewPCG(1, 1))
	poses := make([]pose, clipTicks*clipCount)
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
