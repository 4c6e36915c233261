package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	filmAvatars = 128
	filmTicks   = 2000
)

// A film is the snapshots of a full server, which every codec is given.
type film struct {
	config predictor.Config
	layout *field.Layout
	ticks  []filmTick
}

type filmTick struct {
	observations []predictor.Observation

	// The same in whole numbers, by rising id, and the ids that left since the tick before.
	Rows []filmRow `json:"rows"`
	Gone []uint64  `json:"gone,omitempty"`
}

type filmRow struct {
	ID      uint64  `json:"id"`
	Numbers []int32 `json:"numbers"`
}

// shoot overlays the sources' tracks, for as long as they keep the server at least half as full as it starts.
func shoot(ctx context.Context, sources []trace.Source, cfg predictor.Config) (*film, error) {
	world, err := sim.Overlay(sources, filmAvatars).Load(ctx)
	if err != nil {
		return nil, err
	}
	f := &film{config: cfg}
	if f.layout, err = field.NewLayout(cfg.Classes[0], cfg.Planar); err != nil {
		return nil, err
	}
	last := map[uint64][]int32{}
	for _, refs := range world.Timeline().All() {
		if len(f.ticks) == filmTicks || len(f.ticks) > 0 && 2*len(refs) < len(f.ticks[0].Rows) {
			break
		}
		var tick filmTick
		now := make(map[uint64][]int32, len(refs))
		for _, ref := range slices.SortedFunc(slices.Values(refs), func(a, b trace.Ref) int { return cmp.Compare(a.Track, b.Track) }) {
			o := features.Observed(world, ref)
			now[o.ID] = make([]int32, f.layout.Width)
			if err := f.layout.Quantise(now[o.ID], last[o.ID], &field.State{Pos: o.Pos, Facing: o.Facing}); err != nil {
				return nil, err
			}
			tick.observations, tick.Rows = append(tick.observations, o), append(tick.Rows, filmRow{o.ID, now[o.ID]})
		}
		for id := range last {
			if now[id] == nil {
				tick.Gone = append(tick.Gone, id)
			}
		}
		slices.Sort(tick.Gone)
		f.ticks, last = append(f.ticks, tick), now
	}
	if len(f.ticks) < 20 {
		return nil, errors.New("the traces are too short or too irregular to fill a server")
	}
	return f, nil
}

// rows returns the number of avatars in all the ticks.
func (f *film) rows() (n float64) {
	for _, tick := range f.ticks {
		n += float64(len(tick.Rows))
	}
	return n
}
